-- The Vietoris-Rips complex up to dimension max_dim. With NULL, it goes on until a dimension is
-- empty. It raises as rips/6_raise does, but with each simplex's vertices in one list.
-- Produces: the group if any, dim, vertices (ascending), filtration
-- Macro: rips(source, eps, max_dim := 2, id_column := NULL, coordinates := NULL, metric := NULL, group_column := NULL)
-- Version: 2
-- The linter cannot see which table the last line reads.
-- noqa: disable=ST03
WITH RECURSIVE ductda_read AS MATERIALIZED (
    FROM ductda_space(source, eps, id_column, coordinates, metric, group_column)
    WHERE if(max_dim < 0, error('max_dim must be 0 or more, or NULL for all'), TRUE)
),

ductda_edges AS MATERIALIZED (
    SELECT * EXCLUDE (v0, v1)
    FROM ductda_pairs(ductda_read, eps, metric, group_column)
    WHERE max_dim IS NULL OR max_dim >= 1
),

-- Two edges in a row and the edge that closes them. Joining on ids is faster than on lists.
ductda_raised (grp, dim, vertices, filtration) AS (
    SELECT
        front.grp,
        2 AS dim,
        [front.src, front.dst, back.dst] AS vertices,
        greatest(front.distance, back.distance, closing.distance) AS filtration
    FROM ductda_edges AS front
    INNER JOIN ductda_edges AS back ON front.grp = back.grp AND front.dst = back.src
    INNER JOIN ductda_edges AS closing
        ON front.grp = closing.grp AND front.src = closing.src AND back.dst = closing.dst
    WHERE max_dim IS NULL OR max_dim >= 2
    UNION ALL
    SELECT
        front.grp,
        front.dim + 1 AS dim,
        list_append(front.vertices, closing.dst) AS vertices,
        greatest(front.filtration, back.filtration, closing.distance) AS filtration
    FROM ductda_raised AS front
    INNER JOIN ductda_raised AS back ON front.grp = back.grp AND front.vertices[2:] = back.vertices[:-2]
    INNER JOIN ductda_edges AS closing
        ON front.grp = closing.grp AND front.vertices[1] = closing.src AND back.vertices[-1] = closing.dst
    WHERE max_dim IS NULL OR (front.dim < max_dim AND back.dim < max_dim)
),

ductda_simplices AS (
    SELECT
        grp,
        0 AS dim,
        [id] AS vertices,
        0e0 AS filtration
    FROM ductda_read
    UNION ALL
    SELECT
        grp,
        1 AS dim,
        [src, dst] AS vertices,
        distance AS filtration
    FROM ductda_edges
    UNION ALL
    FROM ductda_raised
)

{{ with_group_first("ductda_simplices", ["dim", "vertices", "filtration"]) }}
