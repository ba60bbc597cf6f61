-- Moments merge by moving each part's sums to a common unit and centre, and adding. This is the
-- pairwise update of Chan, Golub and LeVeque, for any number of parts at once.
-- Reads: moments (grp, axis, n, low, high, unit, centre, s1, s2, s3, s4)
-- Produces: the same columns, one row for each grp and axis
-- Version: 1
WITH weighted AS (
    SELECT
        *,
        n / sum(n) OVER (PARTITION BY grp, axis) AS weight
    FROM {{ moments }} AS moments
),

frames AS (
    SELECT
        grp,
        axis,
        min(low) AS low,
        max(high) AS high,
        max(unit) AS unit,
        least(greatest(sum(weight * centre), min(low)), max(high)) AS centre
    FROM weighted
    GROUP BY grp, axis
),

moved AS (
    SELECT
        b.*,
        a.n,
        {% for power in range(1, 5) %}
        a.s{{ power }} * power(a.unit / b.unit, {{ power }}) AS s{{ power }},
        {% endfor %}
        a.centre / b.unit - b.centre / b.unit AS shift
    FROM {{ moments }} AS a
    INNER JOIN frames AS b ON a.grp = b.grp AND a.axis = b.axis
)

SELECT
    grp,
    axis,
    sum(n) AS n,
    min(low) AS low,
    min(high) AS high,
    min(unit) AS unit,
    min(centre) AS centre,
    sum({{ shifted_sum(1) }}) AS s1,
    sum({{ shifted_sum(2) }}) AS s2,
    sum({{ shifted_sum(3) }}) AS s3,
    sum({{ shifted_sum(4) }}) AS s4
FROM moved
GROUP BY grp, axis
