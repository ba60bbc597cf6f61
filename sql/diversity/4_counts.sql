-- How many points each centre stands for. No set can use more than k of them.
-- Reads: assigned (centre)
-- Produces: centre, members
-- Version: 1
SELECT
    centre,
    least(count(*), {{ k }}) AS members
FROM {{ assigned }} AS assigned
GROUP BY centre
