-- The HyperLogLog registers of each coordinate. 12 bits of a value's hash choose the register, and
-- the other bits give its rank.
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
        CASE
            WHEN size < 2
                THEN (exponent + 1022) * {{ 2 ** 52 }} + CAST(size * {{ 2.0 ** 52 }} AS BIGINT)
            ELSE (exponent + 1023) * {{ 2 ** 52 }} + CAST(size * {{ 2.0 ** 51 }} AS BIGINT)
        END AS bits
    FROM scaled
),

round_0 AS (
    SELECT
        grp,
        axis,
        {{ shifted_right("bits", 32) }} + CASE WHEN value < 0 THEN 2147483648 ELSE 0 END AS high,
        bits & 4294967295 AS low
    FROM unsigned_bits
),

{% for key in round_keys %}
round_{{ loop.index }} AS (
    SELECT
        earlier.grp,
        earlier.axis,
        (
            {{ exclusive_or(shifted_right("earlier.product", 31), "earlier.product") }}
            + earlier.low + {{ key }}
        ) & 4294967295 AS high,
        earlier.high AS low
    FROM (SELECT *, high * {{ multiplier }} AS product FROM round_{{ loop.index0 }}) AS earlier
),
{% endfor %}

tails AS (
    SELECT
        grp,
        axis,
        CAST({{ shifted_right("high", 20) }} AS INT) AS register,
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
