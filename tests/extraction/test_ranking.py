from newsbeat.extraction._ranking import Candidate, Ranker


def chosen(**evidence):
    ranker = Ranker("invented")
    ranker.weights = {"marked": 2.0, "far": -1.0}
    best = ranker.best(Candidate(value, "page", each) for value, each in evidence.items())
    return best and best.value


def test_the_candidate_with_the_highest_weighted_sum_is_chosen():
    assert chosen(one={"marked": 1, "far": 1.5}, other={"marked": 1, "far": 0.5}) == "other"


def test_of_equals_the_first_is_chosen():
    assert chosen(one={"marked": 1}, other={"marked": 1}) == "one"


def test_weak_evidence_gives_no_value():
    assert chosen(one={"marked": 1, "far": 2}, other={}) is None
