-- The HyperLogLog registers of each coordinate: 12 bits of a hash choose one, and the rest rank.
--
-- The engines' own hashes differ and may change, so this one is plain arithmetic: the 64 bits of
-- the DOUBLE, mixed as in ductda/monoids/hashing.py. Saved profiles depend on it.
-- Reads: coordinates (grp, axis, value)
-- Produces: grp, axis, register, rank
-- Version: 1
WITH exponents AS (
    SELECT
        grp,
        axis,
        value,
        CAST({{ binary_exponent("abs(value)") }} AS BIGINT) AS exponent
    FROM {{ coordinates }} AS coordinates
),

scaled AS (
    SELECT
        *,
        abs(value) / power(2e0, exponent) AS size
    FROM exponents
),

unsigned_bits AS (
    SELECT
        *,
        (exponent + 1022) * 4503599627370496
        + CAST(least(size, size / 2 + 1) * 4503599627370496e0 AS BIGINT) AS bits
    FROM scaled
),

round_0 AS (
    SELECT
        grp,
        axis,
        (bits >> 32) + CASE WHEN value < 0 THEN 2147483648 ELSE 0 END AS high,
        bits & 4294967295 AS low
    FROM unsigned_bits
),

{% for key in round_keys %}
round_{{ loop.index }} AS (
    SELECT
        grp,
        axis,
        (((earlier.high * {{ multiplier }}) >> 31) + earlier.low + {{ key }}) & 4294967295 AS high,
        (earlier.high * {{ multiplier }}) & 4294967295 AS low
    FROM round_{{ loop.index0 }} AS earlier
),
{% endfor %}

tails AS (
    SELECT
        grp,
        axis,
        CAST(high >> 20 AS INT) AS register,
        (high & 1048575) * 4294967296 + low AS tail
    FROM round_{{ round_keys | length }}
)

SELECT
    grp,
    axis,
    register,
    -- One more than the leading zeros of the 52 bits. The least tail has the most.
    CAST(CASE WHEN min(tail) = 0 THEN 53 ELSE 53 - length(bin(min(tail))) END AS INT) AS rank
FROM tails
GROUP BY grp, axis, register
