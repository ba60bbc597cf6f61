-- What a barcode holds. Its bars all rise, or in a superlevel barcode all fall.
-- Reads: rows (ductda_row, birth, death; dim if the input has it)
-- Produces: homology, first_rising, first_falling, infinite
-- Version: 1
SELECT
    {{ "CAST(max(dim) AS INT)" if has_dim else "0" }} AS homology,
    min(CASE WHEN birth < death THEN ductda_row END) AS first_rising,
    min(CASE WHEN birth > death THEN ductda_row END) AS first_falling,
    count(CASE WHEN birth <> death AND abs(death - birth) = {{ infinity }} THEN 1 END) AS infinite
FROM {{ rows }} AS picked
WHERE NOT isnan(birth)
