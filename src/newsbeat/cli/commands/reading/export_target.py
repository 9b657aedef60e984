"""In which form `export` writes, and where."""

from argparse import Namespace
from collections.abc import Iterable

from newsbeat import archive
from newsbeat.cli.commands.reading.output import Output
from newsbeat.errors import UsageError
from newsbeat.records import Article
from newsbeat.sites import Home
from newsbeat.store import Store


class Target:
    """Refuses wrong flags before anything is read or written."""

    def __init__(self, arguments: Namespace, home: Home) -> None:
        self._output = output = Output(arguments.output, home, arguments.cursor)
        self.path = path = output.path
        is_new_folder = path and arguments.format == "markdown" and not (path.suffix or path.exists())
        self._is_folder = output.is_folder or bool(is_new_folder)
        name = arguments.format or ("markdown" if self._is_folder else output.format_by_name() or "jsonl")
        delimiter = output.delimiter(arguments.delimiter, name)
        if self._is_folder and name != "markdown":
            raise UsageError(f"{path} is a folder, which only Markdown can fill. Name a file.")
        output.check_takes(name, "articles")
        self._format = archive.ExportFormat.named(
            name, arguments.fields, delimiter, collapsed=arguments.collapse, in_one_file=not self._is_folder
        )
        self.is_taken = bool(path and not arguments.overwrite and path.is_file() and path.stat().st_size)

    def write(self, articles: Iterable[Article], home: Home, store: Store) -> list[str]:
        """Gives what the user should know of the result."""
        if self.path and self._is_folder:
            self.path.mkdir(parents=True, exist_ok=True)
            text, fields = archive.MarkdownText(home, store), self._format.fields
            archive.write_markdown_files(articles, self.path, fields, text, durable=self._output.must_arrive)
            return []
        scratch = self._output.scratch
        with self._output.opened() as stream:
            return self._format.write(articles, stream, home, store, scratch)
