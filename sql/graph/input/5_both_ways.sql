-- Each edge and its reverse.
-- Reads: edges (src, dst, perhaps value and properties)
-- Produces: the same columns
-- Version: 2
{% set carried = (["value"] if valued else []) + properties | default([]) %}
SELECT {{ (["src", "dst"] + carried) | join(", ") }}
FROM {{ edges }} AS edges
UNION ALL
SELECT {{ (["dst AS src", "src AS dst"] + carried) | join(", ") }}
FROM {{ edges }} AS edges
