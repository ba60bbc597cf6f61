-- The points of a table, view or file: its id, and its coordinates as one list. The columns get
-- their roles as in ductda/io/roles.py. Refuses what the other macros could not answer exactly.
-- Produces: id, names, xs
-- Macro: ductda_points(source, eps)
-- Version: 2
-- The tables below share no column but place, so most names need no table.
-- noqa: disable=references.qualification,references.consistent,structure.using
{% set is_csv = "regexp_matches(source, '(?i)\\.[ct]sv(\\.gz)?$')" %}
{% set quoted_source = "'''' || replace(source, '''', '''''') || ''''" %}
{% set given = "COLUMNS(* EXCLUDE (ductda_no_key))" %}
{# The names of keys, from the best for an id. DuckDB calls an unnamed first column column0. #}
{% set keys = ["^(?i:id)$", patterns.KEY, patterns.ROW_LABELS ~ "|^column0+$", patterns.INDEX] %}
-- The source comes first, so that no other name here can hide a table of the user's.
WITH ductda_source AS (
    SELECT
        *,
        NULL AS ductda_no_key
    -- Left to itself, the CSV reader skips ragged rows at the top and rounds late decimals.
    FROM query(if(
        {{ is_csv }},
        'FROM read_csv(?, header := true, skip := 0, sample_size := -1)',
        'FROM query_table(?)'
    ).replace('?', {{ quoted_source }}))
),

pandas_index AS (
    SELECT unnest(json_extract_string(decode(value), '$.index_columns[*]')) AS name
    FROM query(if(
        regexp_matches(source, '(?i)\.parquet$'),
        'FROM parquet_kv_metadata(?)',
        'SELECT encode(?) AS key, key AS value LIMIT 0'
    ).replace('?', {{ quoted_source }}))
    WHERE key = encode('pandas')
),

listed AS MATERIALIZED (
    SELECT
        row_number() OVER () AS row_place,
        -- COLUMNS must match something, so each kind of key ends with the same empty column.
        {% for key in keys %}
        row(unpack(COLUMNS({{ literal(key ~ "|^ductda_no_key$") }}))) AS keys_{{ loop.index }},
        {% endfor %}
        list_value(unpack(try_cast({{ given }} AS DOUBLE))) AS xs,
        list_value(unpack(CASE
            WHEN typeof({{ given }}) <> 'DOUBLE' AND abs(try_cast({{ given }} AS DOUBLE)) >= 1e6
                THEN CAST({{ given }} AS VARCHAR)
        END)) AS large_numbers
    FROM ductda_source
),

header AS (
    SELECT
        generate_subscripts(names, 1) AS place,
        unnest(names) AS name,
        unnest(types) AS column_type
    FROM (
        SELECT
            list_value(unpack(alias({{ given }}))) AS names,
            list_value(unpack(typeof({{ given }}))) AS types
        FROM ductda_source
        LIMIT 1
    ) AS first_row
),

cells AS NOT MATERIALIZED (
    SELECT
        row_place,
        generate_subscripts(xs, 1) AS place,
        unnest(xs) AS number,
        unnest(large_numbers) AS written
    FROM listed
),

first_values AS (
    SELECT
        place,
        count(*) AS size,
        count(DISTINCT number) = count(*) AS never_repeats,
        bool_and(number IS NOT DISTINCT FROM row_place)
        OR bool_and(number IS NOT DISTINCT FROM row_place - 1) AS counts_rows
    FROM cells
    WHERE row_place <= {{ patterns.SAMPLED_ROWS }}
    GROUP BY place
),

described AS (
    SELECT
        *,
        regexp_full_match(column_type, 'U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER') AS is_integer,
        is_integer OR regexp_full_match(column_type, 'FLOAT|DOUBLE|DECIMAL\(\d+,\d+\)') AS is_number,
        regexp_matches(name, {{ literal(patterns.PERHAPS_KEY) }}) AS perhaps_key,
        is_integer AND counts_rows AND regexp_matches(name, {{ literal(patterns.COUNTER) }}) AS is_counter,
        CASE
            {% for key in keys %}
            WHEN regexp_matches(name, {{ literal(key) }}) THEN {{ loop.index }}
            {% endfor %}
        END AS key_rank,
        key_rank IS NULL
        AND NOT is_counter
        AND NOT regexp_matches(name, {{ literal(patterns.UNNAMED_INDEX) }})
        AND name NOT IN (SELECT pandas_index.name FROM pandas_index) AS is_free,
        regexp_matches(name, {{ literal(patterns.AXIS) }}) AS is_axis,
        lower(name) IN (SELECT regexp_extract(lower(twins.name), '^(.*)_\d+$', 1) FROM header AS twins) AS has_twin
    FROM header
    INNER JOIN first_values USING (place)
),

coordinates AS (
    FROM described
    WHERE is_free AND is_number
),

best_keys AS (
    FROM described
    WHERE key_rank = (SELECT min(others.key_rank) FROM described AS others)
),

coordinate_cells AS (
    SELECT
        place AS ductda_row,
        written,
        number
    FROM cells
    INNER JOIN coordinates USING (place)
    WHERE written IS NOT NULL AND column_type <> 'FLOAT'
),

first_rounded AS (
{{ phase("input/first_rounded", rows="coordinate_cells") }}
),

-- The CSV reader has made these columns text or DOUBLE already.
csv_columns AS (
    SELECT
        place,
        count(number) < count(*) AND 5 * count(number) >= count(*) AS is_spoilt,
        bool_or(abs(number) BETWEEN 2 ** 53 AND 1e38) AS may_be_rounded
    FROM cells
    WHERE {{ is_csv }}
    GROUP BY place
),

faults (priority, fault) AS (
    SELECT 1, 'there is no column named like an id; add one called id'
    FROM best_keys
    HAVING count(*) = 0
    UNION ALL
    SELECT 1, 'any of ' || string_agg(name, ', ' ORDER BY place) || ' may be the id; call one of them id'
    FROM best_keys
    HAVING count(*) > 1 AND min(key_rank) <> 3
    UNION ALL
    SELECT 1, 'the pandas index is the id; select it as a column called id'
    FROM pandas_index
    WHERE
        -- A range of integers is described in place of a name.
        NOT regexp_matches(name, {{ literal(patterns.UNNAMED_INDEX ~ '|"name":null') }})
        AND NOT EXISTS (FROM best_keys WHERE key_rank = 1 OR best_keys.name = pandas_index.name)
    UNION ALL
    SELECT 2, 'the column ' || name || ' mixes numbers and text'
    FROM described
    INNER JOIN csv_columns USING (place)
    WHERE is_free AND column_type = 'VARCHAR' AND is_spoilt
    UNION ALL
    SELECT 3, 'a column holds lists of numbers; give each coordinate a column of its own'
    FROM described
    WHERE regexp_matches(column_type, '(INT|INTEGER|FLOAT|DOUBLE|\d\))\[')
    UNION ALL
    SELECT 4, 'there is no numeric column beside id'
    FROM coordinates
    HAVING count(*) = 0
    UNION ALL
    SELECT 5, 'the column ' || name || ' behaves like an id; leave it out, or cast it to DOUBLE'
    FROM coordinates
    WHERE
        is_integer
        AND (SELECT count(*) FROM coordinates AS others) > 1
        AND (has_twin OR NOT is_axis OR (SELECT count(*) FROM described WHERE is_axis) = 1)
        AND (
            (counts_rows AND (perhaps_key OR has_twin OR place = 1) AND size >= {{ patterns.FEWEST_ROWS_IF_LIKELY }})
            OR ((counts_rows OR (perhaps_key AND never_repeats)) AND size >= {{ patterns.FEWEST_ROWS }})
        )
    UNION ALL
    SELECT 6, 'latitude and longitude would be measured as a flat map; '
        || 'use ductda edges --metric haversine, or call them x and y'
    FROM coordinates
    HAVING
        bool_or(regexp_matches(name, {{ literal(patterns.LATITUDE) }}))
        AND bool_or(regexp_matches(name, {{ literal(patterns.LONGITUDE) }}))
    UNION ALL
    SELECT 7, 'the column ' || name || ' has numbers that a DOUBLE cannot hold; subtract a common offset'
    FROM coordinates
    LEFT JOIN csv_columns USING (place)
    WHERE place = (SELECT first_row FROM first_rounded) OR (column_type = 'DOUBLE' AND may_be_rounded)
),

layout AS (
    SELECT
        list(place ORDER BY place) AS places,
        list(name ORDER BY place) AS names,
        (SELECT arg_min(fault, (priority, fault)) FROM faults) AS fault
    FROM coordinates
),

chosen AS (
    SELECT
        -- Types are known before any row is read, so the id keeps its own.
        struct_extract_at(
            row({% for _ in keys %}keys_{{ loop.index }}[1], {% endfor %}0),
            CASE
                {% for _ in keys %}
                WHEN contains(typeof(keys_{{ loop.index }}), ',') THEN {{ loop.index }}
                {% endfor %}
                ELSE {{ keys | length + 1 }}
            END
        ) AS id,
        names,
        list_select(xs, places) AS xs,
        fault
    FROM listed
    CROSS JOIN layout
),

counted AS (
    SELECT
        *,
        count(*) OVER (PARTITION BY id) AS uses
    FROM chosen
)

SELECT
    id,
    names,
    xs
FROM counted
WHERE
    CASE
        WHEN NOT coalesce(CAST(eps AS DOUBLE) BETWEEN 0 AND CAST('inf' AS DOUBLE), FALSE)
            THEN error('eps must be a distance, 0 or more')
        WHEN fault IS NOT NULL THEN error(fault)
        WHEN id IS NULL THEN error('a row has no id')
        WHEN uses > 1 THEN error('the id ' || id || ' is used more than once')
        WHEN NOT list_bool_and(list_transform(xs, lambda x: isfinite(x) IS TRUE))
            THEN error('the point ' || id || ' has a missing, NaN or infinite coordinate')
        ELSE TRUE
    END
