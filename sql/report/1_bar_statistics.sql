-- For each dimension from 1, the figures from which the report decides which bars are noise.
-- Reads: barcode (dim, birth, death, cut_off)
-- Produces: dim; the counts bars, resolved and cut_off; mean_log, of the logarithm of death / birth
-- Version: 1
SELECT
    dim,
    count(*) AS bars,
    count(*) FILTER (WHERE death > {{ resolution }}) AS resolved,
    count(*) FILTER (WHERE cut_off) AS cut_off,
    avg(
        CASE
            WHEN birth > 0 AND death < {{ infinity }}
                -- Bars as short as a rounding error would drag the mean down without bound.
                THEN ln(greatest(ln(death / birth), 0.001))
        END
    ) AS mean_log
FROM {{ barcode }} AS barcode
WHERE dim > 0
GROUP BY dim
