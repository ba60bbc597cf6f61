-- The connected components. Each round hooks labels and jumps pointers at once, since a recursive
-- query has only one loop; it ends when no label falls.
-- Produces: id, component (the least id in it)
-- Macro: graph_components(source)
-- Version: 1
-- The linter does not know USING KEY.
-- noqa: disable=PRS
WITH RECURSIVE ductda_listed AS MATERIALIZED (
    FROM ductda_graph(source, FALSE, FALSE)
),

ductda_labels (id, component) USING KEY (id) AS (
    SELECT DISTINCT
        id,
        id AS component
    FROM (SELECT unnest([src, dst]) AS id FROM ductda_listed) AS ends
    UNION ALL
    SELECT
        offers.id,
        min(offers.component) AS component
    FROM (
        SELECT
            greatest(one.component, other.component) AS id,
            least(one.component, other.component) AS component
        FROM ductda_listed AS edges
        INNER JOIN recurring.ductda_labels AS one ON edges.src = one.id
        INNER JOIN recurring.ductda_labels AS other ON edges.dst = other.id
        UNION ALL
        SELECT
            child.id,
            parent.component
        FROM recurring.ductda_labels AS child
        INNER JOIN recurring.ductda_labels AS parent ON child.component = parent.id
    ) AS offers
    INNER JOIN recurring.ductda_labels AS held ON offers.id = held.id
    WHERE offers.component < held.component
    GROUP BY offers.id
)

FROM ductda_labels
