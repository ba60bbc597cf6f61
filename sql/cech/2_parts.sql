-- Deals the candidates into parts of about equal size, for the kernel that measures their balls.
-- Reads: candidates (v0, ..., filtration, the lengths)
-- Produces: part, and the columns of candidates
-- Version: 1
SELECT
    CAST(floor({{ uniform(columns) }} * {{ parts }}) AS INT) AS part,
    *
FROM {{ candidates }} AS candidates
