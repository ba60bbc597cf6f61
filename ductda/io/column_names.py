"""What a column's name says about its role. The commands and the shell macros share these
patterns, which mean the same to Python and to DuckDB."""

_GAP = r"[\s_.:/#()\[\]-]"

XYZ = ("x", "y", "z")
KEY = (
    rf"(?:^|{_GAP})(?:(?i:id)(?:$|{_GAP})|[Ii]d[A-Z]|ID[A-Z]?[a-z])"
    rf"|[a-z]I[Dd](?:$|{_GAP}|[A-Z][a-z])"
)
"""Has the word id, as `airport_id`, `ID site` and `siteId` do, and `grid` and `ID1` do not."""
ROW_LABELS = r"^(?:Unnamed: 0(?:\.\d+)?|\.\.\.1)$"
"""What pandas and R call a file's unnamed first column when they read it."""
UNNAMED_INDEX = r"^__index_level_\d+__$"
"""What pandas calls an index with no name when it saves one."""
INDEX = r"^(?i:index|idx)$"
COUNTER = r"^(?i:row(?:[ _]?(?:id|no|num|number|nr))?|n[or]\.?|#)$"
"""A key only if it counts the rows, since `row` may be a pixel's and `NO` a gas."""
_KEY_WORD = rf"(?:^|{_GAP})(?i:key|pk|no|nr|code|serial|level_0)$"
PERHAPS_KEY = rf"^(?i:id)|(?i:id)$|{_KEY_WORD}|{COUNTER}"
"""The name alone cannot tell `OBJECTID` from `HUMID`."""
AXIS = r"^(?i:[xyz]|x?\d+)$"
"""A coordinate even if it runs 0, 1, 2, provided that there is another such column."""
DELAYED = r"(?i)^window,id,.*_0$"
"""Three names in a row, as `delays` writes them. The columns before that id only name a cloud."""
# The word may stand alone, follow in camel case, or touch a usual affix, as in XLAT and latdeg.
_BEFORE, _AFTER = r"(?:^|[^A-Za-z])(?i:x|gps|geo|intpt)?", r"(?i:deg)?(?:$|[^A-Za-z])"
LATITUDE = rf"{_BEFORE}(?i:lat){_AFTER}|[a-z]Lat(?:$|[^a-z])|(?i:latitude)"
LONGITUDE = rf"{_BEFORE}(?i:long?|lng){_AFTER}|[a-z]L(?:ong?|ng)(?:$|[^a-z])|(?i:longitude)"

SAMPLED_ROWS = 1000
"""So many of the first rows show whether integers count the rows, or never repeat."""
FEWEST_ROWS_IF_LIKELY, FEWEST_ROWS = 3, 10
"""Fewer rows may do so by chance. A column that stands first, or has such a name, needs fewer."""
