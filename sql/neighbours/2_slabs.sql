-- Cuts the points, in the order of group and place, into slabs of `size` points. A slab has a row
-- for each of its groups, with the interval that the group's points take on the axis.
-- Reads: ranked (position, group_number, place)
-- Produces: slab, group_number, low, high
-- Version: 1
SELECT
    CAST(floor(position / {{ size }}) AS INT) AS slab,
    group_number,
    min(place) AS low,
    max(place) AS high
FROM {{ ranked }} AS ranked
GROUP BY floor(position / {{ size }}), group_number
