-- A relation with its Spark ML vectors as lists. Type 1 is dense, and type 0 sparse. DuckDB only.
-- Reads: rows
-- Produces: the same columns
-- Version: 1
SELECT * REPLACE (
{% for name in vectors %}
    {% set vector = "given." ~ identifier(name) %}
    CASE {{ vector }}['type']
        WHEN 1 THEN {{ vector }}['values']
        WHEN 0 THEN list_transform(
            range({{ vector }}['size']),
            lambda ductda_at: coalesce({{ vector }}['values'][list_position({{ vector }}['indices'], ductda_at)], 0)  -- noqa: RF03
        )
    END AS {{ identifier(name) }}{{ "," if not loop.last }}
{% endfor %}
)
FROM {{ rows }} AS given
