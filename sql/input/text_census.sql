-- What the cells of each column look like, and how many rows have another width. DuckDB only.
-- Reads: cells
-- Produces: position, size, ragged, numbers (of which integers and codes), lists, words, nans
-- Version: 3
WITH each_cell AS (
    SELECT
        width,
        unnest(range({{ width }})) AS position,
        {% if is_wide %}
        unnest(all_cells) AS cell
        {% else %}
        unnest([{% for i in range(1, width + 1) %}c{{ i }}, {% endfor %}]) AS cell
        {% endif %}
    FROM {{ cells }} AS cells
),

judged AS (
    SELECT
        width,
        position,
        CASE
            WHEN cell IS NULL THEN 0
            WHEN contains(cell, '.') AND TRY_CAST(cell AS DOUBLE) IS NOT NULL THEN 1
            WHEN CAST(TRY_CAST(cell AS BIGINT) AS VARCHAR) = cell THEN 2
            WHEN regexp_full_match(cell, '[0-9]+') THEN 3
            WHEN lower(cell) IN ('nan', '-nan') THEN 6
            WHEN regexp_full_match(cell, {{ literal(patterns.MISSING) }}) THEN 0
            WHEN regexp_full_match(cell, {{ literal(patterns.DOTTED) }}) THEN 5
            WHEN regexp_full_match(trim(cell), {{ literal(patterns.NUMBER) }}) THEN 1
            WHEN regexp_full_match(cell, '\[[-+0-9.eE,\s]+\]|\{[-+0-9.eE, ]+\}') THEN 4
            ELSE 5
        END AS class
    FROM each_cell
)

SELECT
    position,
    count(*) AS size,
    count(*) FILTER (width <> {{ width }}) AS ragged,
    count(*) FILTER (class BETWEEN 1 AND 3) AS numbers,
    count(*) FILTER (class = 2) AS integers,
    count(*) FILTER (class = 3) AS codes,
    count(*) FILTER (class = 4) AS lists,
    count(*) FILTER (class = 5) AS words,
    count(*) FILTER (class = 6) AS nans
FROM judged
GROUP BY position
ORDER BY position
