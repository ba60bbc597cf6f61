-- The macro around the function ductda_farthest_first, which gives it ids and defaults. DuckDB only.
-- Version: 1
-- noqa: disable=PRS
CREATE TEMP MACRO farthest_first(
    ids, points, k, metric := 'euclidean', period := NULL
) AS list_transform(
    ductda_farthest_first(CAST(points AS DOUBLE[][]), k, metric, CAST(period AS DOUBLE[])),
    lambda taken, place: {'rank': place - 1, 'id': ids[taken.position], 'distance': taken.distance}
)
