-- What a barcode holds in each dimension. Its bars all rise, or in a superlevel barcode all fall.
-- Reads: rows (ductda_row, birth, death; dim if the input has it)
-- Produces: dim, bars, infinite, first_rising, first_falling
-- Version: 1
SELECT
    {{ "CAST(dim AS INT)" if has_dim else "0" }} AS dim,
    count(CASE WHEN birth <> death THEN 1 END) AS bars,
    count(CASE WHEN birth <> death AND abs(death) = {{ infinity }} THEN 1 END) AS infinite,
    min(CASE WHEN birth < death THEN ductda_row END) AS first_rising,
    min(CASE WHEN birth > death THEN ductda_row END) AS first_falling
FROM {{ rows }} AS picked
WHERE NOT isnan(birth)
{% if has_dim %}
GROUP BY dim
{% endif %}
