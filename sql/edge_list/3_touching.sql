-- The edges that have one of some text ids as an end.
-- Reads: edges (src, dst)
-- Version: 1
{% set listed %}{% for id in ids %}{{ literal(id) }}{{ ", " if not loop.last }}{% endfor %}{% endset %}
SELECT *
FROM {{ edges }} AS edges
WHERE src IN ({{ listed }}) OR dst IN ({{ listed }})
