-- Finds a row that shares an id with a given pair, which suggests that the pair is an edge and not
-- a header. An exact copy of the pair does not count, because concatenated files repeat their
-- header.
-- Reads: rows (src, dst)
-- Produces: src, dst
-- Version: 2
{% set one = literal(ids[0]) %}
{% set other = literal(ids[1]) %}
SELECT src, dst
FROM {{ rows }} AS edges
WHERE
    (src = {{ one }}) <> (dst = {{ other }})
    OR (src = {{ one }} AND dst IS NULL)
{% if shared_ids %}
    OR src = {{ other }} OR dst = {{ one }}
{% endif %}
LIMIT 1
