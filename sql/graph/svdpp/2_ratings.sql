-- Each user's rating of an item, in standard units; the mean, if there are several. A user and an
-- item with the same id are not the same, so a loop is a rating like any other.
-- Reads: listed (src, dst, value)
-- Produces: src, dst, value
-- Version: 1
SELECT
    src,
    dst,
    (avg(value) - {{ mean }}) / {{ spread }} AS value
FROM {{ listed }} AS listed
GROUP BY src, dst
