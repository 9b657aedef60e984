from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from newsbeat._imports import install_command
from newsbeat.archive._fields import DAYS, LISTS, TIMES, typed_columns, typed_value
from newsbeat.records import Article

if TYPE_CHECKING:
    import pandas

_DTYPES = {
    **dict.fromkeys(TIMES, "datetime64[us, UTC]"),
    **dict.fromkeys(DAYS, "datetime64[s]"),
    **dict.fromkeys((*LISTS, "sources"), "object"),
    "revision": "int64",
    "paywalled": "bool",
}


def data_frame(articles: Iterable[Article], fields: Sequence[str]) -> "pandas.DataFrame":
    """The dtypes are the same whatever the values, also where there are none."""
    try:
        import pandas
    except ImportError as error:
        raise ImportError(f"to_pandas() needs pandas 2 or later. Install it: {install_command('pandas')}") from error
    columns: dict[str, list[object]] = {column: [] for column in typed_columns(fields)}
    for article in articles:
        for column, values in columns.items():
            values.append(typed_value(article, column))
    return pandas.DataFrame(
        {name: pandas.Series(columns.pop(name), dtype=_DTYPES.get(name, "string")) for name in list(columns)}
    )
