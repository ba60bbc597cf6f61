-- What the merged monoids say about each coordinate. The distinct count is Ertl's estimator.
-- Reads: moments, registers and, with eps, intervals, as the merges give them; names (axis, name)
-- Produces: grp, axis, name, count, mean, variance, skewness, kurtosis, min, max, distinct_count,
--   and non_dispersion with eps
-- Version: 1
WITH central AS (
    SELECT
        *,
        {{ shifted_sum(2) }} AS m2,
        {{ shifted_sum(3) }} AS m3,
        {{ shifted_sum(4) }} AS m4
    FROM (SELECT *, -s1 / n AS shift FROM {{ moments }} AS moments) AS shifted
),

filled AS (
    SELECT
        grp,
        axis,
        1 - count(*) / 4096e0 AS empty_share,
        sum(power(5e-1, rank)) AS harmonic
    FROM {{ registers }} AS registers
    GROUP BY grp, axis
),

{% if intervals %}
dispersion AS (
    SELECT
        grp,
        axis,
        CAST(sum(points * points) AS BIGINT) AS non_dispersion
    FROM {{ intervals }} AS intervals
    GROUP BY grp, axis
),
{% endif %}

estimates AS (
    SELECT
        grp,
        axis,
        round(4096 * 4096 / ln(4e0) / (harmonic + 4096 * (
            empty_share
            {% for k in range(1, 19) %}
            + power(empty_share, {{ 2 ** k }}) * {{ 2 ** (k - 1) }}
            {% endfor %}
        ))) AS estimate
    FROM filled
)

SELECT
    a.grp,
    a.axis,
    names.name,
    CAST(a.n AS BIGINT) AS count,
    a.centre + a.s1 / a.n * a.unit AS mean,
    CASE WHEN a.n > 1 THEN a.m2 / (a.n - 1) * a.unit * a.unit END AS variance,
    CASE WHEN a.low < a.high THEN sqrt(a.n / a.m2) * a.m3 / a.m2 END AS skewness,
    CASE WHEN a.low < a.high THEN a.n * a.m4 / (a.m2 * a.m2) - 3 END AS kurtosis,
    a.low AS min,
    a.high AS max,
    CAST(
        least(greatest(estimates.estimate, CASE WHEN a.low < a.high THEN 2 ELSE 1 END), a.n)
        AS BIGINT
    ) AS distinct_count
    {% if intervals %}
    , dispersion.non_dispersion
    {% endif %}
FROM central AS a
INNER JOIN estimates ON a.grp = estimates.grp AND a.axis = estimates.axis
{% if intervals %}
INNER JOIN dispersion ON a.grp = dispersion.grp AND a.axis = dispersion.axis
{% endif %}
INNER JOIN {{ names }} AS names ON a.axis = names.axis
