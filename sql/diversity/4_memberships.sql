-- Each point with each of its categories, and that category's quota.
-- Reads: points (vertex, categories)
-- Produces: vertex, category, quota, is_named
-- Version: 2
SELECT DISTINCT
    listed.vertex,
    listed.value AS category,
    coalesce(named.quota, {{ rest }}) AS quota,
    named.quota IS NOT NULL AS is_named
FROM (SELECT vertex, {{ item_rows("categories") }} FROM {{ points }} AS points) AS listed
LEFT JOIN {{ quotas }} AS named ON listed.value = named.category
WHERE listed.value IS NOT NULL
