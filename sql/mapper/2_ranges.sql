-- The least and the greatest value of each lens.
-- Reads: rows (the lenses)
-- Produces: low_lens_1, high_lens_1, ...
-- Version: 1
SELECT
    {% for lens in lenses %}
    min({{ lens }}) AS low_{{ lens }},
    max({{ lens }}) AS high_{{ lens }}{{ "," if not loop.last }}
    {% endfor %}
FROM {{ rows }} AS valued
