-- The size of each component or community.
-- Reads: labels (label)
-- Produces: label, size
-- Version: 1
SELECT
    label,
    count(*) AS size
FROM {{ labels }} AS labels
GROUP BY label
