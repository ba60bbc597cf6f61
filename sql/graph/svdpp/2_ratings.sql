-- Each user's standardised rating of an item, or their mean if there are several. A user and an
-- item are different things even if they have the same id, so a loop is a rating like any other.
-- Reads: listed (src, dst, value)
-- Produces: src, dst, value
-- Version: 1
SELECT
    src,
    dst,
    (avg(value) - {{ mean }}) / {{ spread }} AS value
FROM {{ listed }} AS listed
GROUP BY src, dst
