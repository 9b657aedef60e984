"""Prints all that is needed to understand one site's result."""

from difflib import ndiff

from invented_sites.grading import FIELDS, Grade, truth
from invented_sites.scoring import Judge


def print_study(judge: Judge) -> None:
    site, run = judge.site, judge.run
    print(f"{site.room.name}, {site.room.language.locale}, {site.room.zone}\n{run.site_file}")
    for name, old in site.old.choices.items():
        print(f"{name:16}{old!r}" + f" -> {site.new[name]!r}" * (old != site.new[name]))
    print(f"{'extras':16}{site.old.extras} -> {site.new.extras}\n{'removed':16}{site.new.removed}")
    story = judge.old[-1]
    print(f"\nBefore:\n{run.served[story.path][1]}\n\nAfter:\n{site.page(story, site.rounds[-1])}\n")
    for during, record, extra in zip(site.rounds, run.records, run.extra_requests, strict=True):
        print(f"{during.at:%Y-%m-%d %H:%M} UTC: {extra} extra requests, {len(record.learnt)} learnt")
        for each in record.health.troubles:
            print(f"    {each.symptom} {each.field}: {each.text} {each.unrepaired or ''}")
    for lesson in judge.record.learnt:
        print(f"learnt {lesson.field} from {lesson.since:%Y-%m-%d %H:%M}: {lesson.rule}")
    score = judge.score()
    for name in FIELDS:
        print(f"\n{name}: {', '.join(sorted(score.outcomes.get(name, ()))) or '-'}")
        if name != site.new.removed:
            _print_faults(judge, name)
    print(*run.errors, sep="\n")


def _print_faults(judge: Judge, name: str) -> None:
    for story in judge.old + judge.new:
        if (grade := judge.grade(name, story, judge.run.after)) is Grade.RIGHT:
            continue
        where = f"    {'old' if story in judge.old else 'new'} {story.path}"
        if (article := judge.run.after.get(story.path)) is None:
            print(f"{where} is not in the archive")
            continue
        value, true = getattr(article, name), truth(name, story)
        told = f"{value!r}, not {true!r}"
        if name == "body":
            lines = ndiff(true.split("\n\n"), (value or "").split("\n\n"))
            told = str([line[:60] for line in lines if line[0] in "+-" and line[2:] != story.standfirst])
        print(f"{where} {grade} from {article.sources.get(name)}: {told}")
