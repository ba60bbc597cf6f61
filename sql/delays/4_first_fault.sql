-- The first sample that stands for several rows or follows a gap, of those that are refused.
-- Reads: samples (ductda_row, copies, follows_gap, elapsed, usual)
-- Produces: ductda_row, is_repeat, elapsed, usual
-- Version: 1
SELECT
    ductda_row,
    copies > 1 AND {{ "TRUE" if repeats == "refuse" else "FALSE" }} AS is_repeat,
    elapsed,
    usual
FROM {{ samples }} AS samples
WHERE {{ "copies > 1" if repeats == "refuse" else "FALSE" }} OR {{ "follows_gap" if gaps == "refuse" else "FALSE" }}
ORDER BY is_repeat DESC, ductda_row ASC
LIMIT 1
