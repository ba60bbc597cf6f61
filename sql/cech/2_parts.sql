-- Splits the candidates into parts of about equal size. A kernel then finds the smallest enclosing
-- ball of each candidate, one part at a time.
-- Reads: candidates (v0, ..., filtration, the lengths)
-- Produces: part, and the columns of candidates
-- Version: 1
SELECT
    CAST(floor({{ uniform(columns) }} * {{ parts }}) AS INT) AS part,
    *
FROM {{ candidates }} AS candidates
