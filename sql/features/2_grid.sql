-- Evenly spaced values, with both ends of the span among them.
-- Reads: span (grid_start, grid_stop)
-- Produces: place (from 0), level, spacing
-- Version: 1
SELECT
    places.place,
    CASE
        WHEN places.place = {{ resolution }} - 1 THEN span.grid_stop
        ELSE span.grid_start + places.place * ((span.grid_stop - span.grid_start) / ({{ resolution }} - 1))
    END AS level,
    (span.grid_stop - span.grid_start) / ({{ resolution }} - 1) AS spacing
FROM {{ span }} AS span
CROSS JOIN range({{ resolution }}) AS places (place)
