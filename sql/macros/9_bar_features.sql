-- The numbers of the `features` command, one to a row; PIVOT makes columns of them. The source has
-- the columns dim, birth and death.
-- Produces: grp (NULL with no group_column), dim, place, feature, value
-- Macro: bar_features(source, method := 'statistics', group_column := NULL, resolution := NULL, layers := 5, bandwidth := NULL, start := NULL, stop := NULL, cap := NULL, homology := NULL)
-- Version: 1
-- The linter cannot see into the phases.
-- noqa: disable=ST03,RF02
{% set steps = "coalesce(resolution, if(method = 'image', 10, 50))" %}
WITH ductda_source AS MATERIALIZED (
    SELECT
        COLUMNS(lambda c: lower(c) = lower(coalesce(group_column, 'ductda_none'))) AS grp,
        CAST(dim AS INT) AS dim,
        -- The CSV reader takes a column with nothing but inf for dates.
        {% for side in ["birth", "death"] %}
        CASE
            WHEN typeof({{ side }}) = 'DATE' THEN CAST(CAST({{ side }} AS VARCHAR) AS DOUBLE)
            ELSE CAST({{ side }} AS DOUBLE)
        END AS {{ side }},
        {% endfor %}
        -- A first column of another name holds groups, which must not be mixed unasked.
        (SELECT first(column_name) FROM (DESCRIBE FROM query_table(source))) AS first_column -- noqa
    FROM (
        SELECT
            *,
            NULL AS ductda_none
        FROM query_table(source)
    ) AS given
),

ductda_groups AS MATERIALIZED (
    SELECT
        grp,
        row_number() OVER (ORDER BY grp) AS group_number
    FROM (SELECT DISTINCT grp FROM ductda_source) AS listed
    WHERE CASE
        WHEN method NOT IN ('statistics', 'betti', 'landscape', 'silhouette', 'image')
            THEN error('method must be statistics, betti, landscape, silhouette or image')
        WHEN resolution < 2 THEN error('resolution must be 2 or more')
        WHEN start > stop THEN error('start must not be above stop')
        ELSE TRUE
    END
),

ductda_given AS (
    SELECT
        clouds.group_number,
        bars.dim,
        bars.birth,
        bars.death
    FROM ductda_source AS bars
    INNER JOIN ductda_groups AS clouds ON bars.grp IS NOT DISTINCT FROM clouds.grp
    WHERE CASE
        WHEN group_column IS NULL AND lower(bars.first_column) NOT IN ('dim', 'birth', 'death')
            THEN error(format(
                'give group_column := ''{}'', or leave that column out', bars.first_column
            ))
        WHEN bars.birth IS NULL AND bars.death IS NULL THEN FALSE
        WHEN coalesce(isnan(bars.birth) OR isnan(bars.death) OR bars.dim < 0, TRUE)
            THEN error('each bar needs a dim from 0, a birth and a death; inf is no death')
        ELSE bars.birth <> bars.death AND bars.dim <= coalesce(homology, bars.dim)
    END
),

ductda_bars AS MATERIALIZED (
    {{ phase("diagrams/3_capped", bars="ductda_given", cap="cap") }}
),

ductda_finite AS (
    {{ phase("features/1_finite", bars="ductda_bars") }}
),

ductda_span AS (
    {{ phase("features/1_span", bars="ductda_bars", start="start", stop="stop") }}
),

ductda_grid AS MATERIALIZED (
    {{ phase("features/2_grid", span="ductda_span", resolution=steps) }}
),

ductda_found AS (
    {% for each in ["statistics", "betti", "landscape", "silhouette", "image"] %}
    SELECT * FROM (
        {{ phase(
            "features/3_" ~ each, bars="ductda_bars", finite="ductda_finite", grid="ductda_grid",
            resolution=steps, layers="layers", bandwidth="bandwidth"
        ) }}
    ) AS computed
    WHERE method = '{{ each }}'
    {{ "UNION ALL" if not loop.last }}
    {% endfor %}
),

ductda_dims AS (
    SELECT unnest(range(coalesce(homology, max(dim), 0) + 1)) AS dim FROM ductda_source
),

ductda_names AS (
    {{ phase("features/4_names", dims="ductda_dims", method="method", resolution=steps, layers="layers") }}
),

ductda_filled AS (
    {{ phase("features/5_filled", groups="ductda_groups", names="ductda_names", found="ductda_found") }}
)

SELECT
    clouds.grp,
    filled.dim,
    filled.place,
    filled.feature,
    filled.value
FROM ductda_filled AS filled
INNER JOIN ductda_groups AS clouds ON filled.group_number = clouds.group_number
ORDER BY filled.group_number, filled.dim, filled.place
