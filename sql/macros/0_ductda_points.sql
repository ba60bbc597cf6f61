-- The points of a table, view or file, each with its coordinates as one list. The columns get their
-- roles as in ductda/io/roles.py. Refuses what the other macros could not answer exactly.
-- Produces: vertex (the row, from 1), grp (0 with no groups), id, names, xs; for jaccard, set_form and
--     the text of the cells in place of xs
-- Macro: ductda_points(source, eps, id_column, coordinates, metric, group_column)
-- Version: 5
-- The tables below share no column but place, so most names need no table.
-- noqa: disable=references.qualification,references.consistent,structure.using,PRS,AL04,RF06
{% set is_csv = "regexp_matches(source, '(?i)\\.[ct]sv(\\.gz|\\.zst)?$')" %}
{% set quoted_source = "'''' || replace(source, '''', '''''') || ''''" %}
{% set given = "COLUMNS(* EXCLUDE (ductda_no_key, ductda_id, ductda_group))" %}
{% set named = "string_split(lower(array_to_string(coalesce(try_cast(coordinates AS VARCHAR[]), "
    ~ "string_split(CAST(coordinates AS VARCHAR), ',')), chr(31))), chr(31))" %}
{% set id_name = "lower(CAST(id_column AS VARCHAR))" %}
{% set list_type = "'^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\\(\\d+,\\d+\\))\\['" %}
{# The names of keys, from the best for an id. DuckDB calls an unnamed first column column0. #}
{% set keys = ["^(?i:id)$", patterns.KEY, patterns.ROW_LABELS ~ "|^column0+$", patterns.INDEX] %}
{% macro is_named(name) -%}
list_contains(list_concat({{ named }}, [{{ id_name }}, lower(group_column)]), lower({{ name }}))
{%- endmacro %}
{% macro integer_at(place) -%}
coalesce(try_cast(large_numbers[{{ place }}] AS BIGINT), try_cast(numbers[{{ place }}] AS BIGINT))
{%- endmacro %}
-- The source comes first, so that no other name here can hide a table of the user's.
WITH ductda_source AS (
    FROM query(
        'SELECT *, NULL AS ductda_no_key, '
        || coalesce({{ quoted_name("nullif(CAST(id_column AS VARCHAR), 'none')") }}, 'NULL') || ' AS ductda_id, '
        || coalesce({{ quoted_name("group_column") }}, '0') || ' AS ductda_group '
        -- Left to itself, the CSV reader skips ragged rows at the top and rounds late decimals.
        || if(
            {{ is_csv }},
            'FROM read_csv(?, header := true, skip := 0, comment := '''', sample_size := -1)',
            'FROM query_table(?)'
        ).replace('?', {{ quoted_source }})
    )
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

-- Each of the lists has an item for every column, so that a role is a place in them.
listed AS MATERIALIZED (
    SELECT
        row_number() OVER () AS row_place,
        ductda_id,
        ductda_group,
        -- COLUMNS must match something, so each kind of key ends with the same empty column.
        {% for key in keys %}
        row(unpack(COLUMNS(lambda c: c = 'ductda_no_key' OR (
            id_column IS NULL AND c <> 'ductda_id' AND regexp_matches(c, {{ literal(key) }})
            {{ "" if loop.first else "AND NOT " ~ is_named("c") }}
        )))) AS keys_{{ loop.index }},
        {% endfor %}
        list_value(unpack(try_cast({{ given }} AS DOUBLE))) AS numbers,
        list_value(unpack(CASE
            WHEN typeof({{ given }}) <> 'DOUBLE' AND abs(try_cast({{ given }} AS DOUBLE)) >= 1e6
                THEN CAST({{ given }} AS VARCHAR)
        END)) AS large_numbers,
        list_value(unpack(CASE
            WHEN regexp_matches(typeof({{ given }}), {{ list_type }}) OR {{ is_csv }}
                THEN try_cast({{ given }} AS DOUBLE[])
        END)) AS lists,
        if({{ is_csv }}, list_value(unpack(CASE
            WHEN typeof({{ given }}) = 'VARCHAR' THEN trim(CAST({{ given }} AS VARCHAR))
        END)), NULL) AS texts,
        if(metric = 'jaccard', list_value(unpack(CAST({{ given }} AS VARCHAR))), NULL) AS all_texts
    FROM ductda_source
),

header AS MATERIALIZED (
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

first_values AS (
    SELECT
        place,
        count(*) AS size,
        count(DISTINCT number) = count(*) AS starts_distinct,
        list(number ORDER BY row_place) AS run,
        -- The count may start again in each file of a glob.
        run[1] IN (0, 1) AND (size = 1 OR run[2] > run[1]) AND list_bool_and(list_transform(
            run,
            lambda x, i: i = 1 OR (x = run[i - 1] + 1 OR (x = run[1] AND contains(source, '*'))) IS TRUE
        )) AS counts_rows
    FROM (
        SELECT
            row_place,
            generate_subscripts(numbers, 1) AS place,
            unnest(numbers) AS number
        FROM listed
        WHERE row_place <= {{ patterns.SAMPLED_ROWS }}
    ) AS cells
    GROUP BY place
),

-- The CSV reader has made these columns text or DOUBLE already. The commands read more spellings
-- of numbers than it does, such as 0,5 and [1 2], and do not count a cell such as NA.
csv_columns AS (
    SELECT
        place,
        count(*) FILTER (
            NOT regexp_full_match(cell, '(?i)|[-.?]+|#?n/?a|<na>|null|none|missing|\\N|#[a-z/0]+[!?]')
        ) AS filled,
        5 * count(*) FILTER (regexp_full_match(
            cell, '(?i)[-+−]?(inf|nan|(\d+([,.''\pZ_]\d{3})*([.,]\d*)?|[.,]\d+)([ed][-+]?\d+)?)|[\[{][-+\d.e,\s]+[\]}]'
        )) >= greatest(filled, 1) AS has_numbers,
        5 * count(items[1]) >= greatest(filled, 1) AS has_lists,
        count(*) FILTER (cell LIKE '#%') BETWEEN 1 AND count(*) - 1 AS has_comments,
        bool_or(number <> floor(number)) AS has_fractions,
        bool_or(abs(number) BETWEEN 2 ** 53 AND 1e38) AS may_be_rounded
    FROM (
        SELECT
            generate_subscripts(numbers, 1) AS place,
            unnest(numbers) AS number,
            unnest(texts) AS cell,
            unnest(lists) AS items
        FROM listed
        WHERE {{ is_csv }}
    ) AS cells
    GROUP BY place
),

-- In a result of delays, the columns up to the window only name a cloud.
cloud_names AS (
    SELECT coalesce(min(place) FILTER (regexp_matches(in_a_row, {{ literal(patterns.DELAYED) }})), 0) AS window_place
    FROM (
        SELECT
            place,
            string_agg(name, ',') OVER (ORDER BY place ROWS BETWEEN CURRENT ROW AND 2 FOLLOWING) AS in_a_row
        FROM header
    ) AS triples
),

-- As in ductda/io/set_columns.py.
set_columns AS (
    SELECT
        place,
        CASE
            {% for form, pattern in set_patterns.items() %}
            WHEN 2 * count(*) FILTER (regexp_full_match(cell, {{ literal(pattern) }})) > count(cell) THEN '{{ form }}'
            {% endfor %}
        END AS written_form
    FROM (
        SELECT generate_subscripts(all_texts, 1) AS place, nullif(unnest(all_texts), '') AS cell
        FROM listed
        WHERE metric = 'jaccard' AND row_place <= {{ set_rows }}
    ) AS cells
    GROUP BY place
),

described AS MATERIALIZED (
    SELECT
        * EXCLUDE (run),
        regexp_full_match(column_type, 'U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER') AS is_integer,
        is_integer OR regexp_full_match(column_type, 'FLOAT|DOUBLE|DECIMAL\(\d+,\d+\)') AS is_number,
        regexp_matches(column_type, {{ list_type }}) OR has_lists IS TRUE AS is_list,
        CASE
            WHEN metric IS DISTINCT FROM 'jaccard' THEN NULL
            WHEN is_list THEN 'numbers'
            WHEN starts_with(column_type, 'BOOLEAN[') THEN 'booleans'
            WHEN suffix(column_type, ']') THEN 'written list'
            WHEN (column_type IN ('VARCHAR', 'BIT') OR {{ is_csv }}) AND written_form IS NOT NULL THEN written_form
            WHEN is_number OR has_numbers OR column_type = 'BOOLEAN' THEN 'flag'
        END AS set_form,
        {{ is_named("name") }} OR (id_column IS NULL AND lower(name) = 'id') OR place <= window_place AS is_taken,
        regexp_matches(name, {{ literal(patterns.UNNAMED_INDEX) }}) OR is_saved_index IS TRUE AS is_index,
        regexp_matches(name, {{ literal(patterns.PERHAPS_KEY) }}) AS perhaps_key,
        is_integer AND counts_rows IS TRUE AND regexp_matches(name, {{ literal(patterns.COUNTER) }}) AS is_counter,
        CASE
            WHEN id_column IS NULL AND lower(name) = 'id' THEN 1
            WHEN is_taken OR is_list THEN NULL
            {% for key in keys[1:] %}
            WHEN regexp_matches(name, {{ literal(key) }}) THEN {{ loop.index + 1 }}
            {% endfor %}
            WHEN is_counter THEN {{ keys | length }}
        END AS key_rank,
        key_rank IS NULL AND NOT is_taken AND NOT is_index AS is_free,
        regexp_matches(name, {{ literal(patterns.AXIS) }}) AS is_axis,
        lower(name) IN (SELECT regexp_extract(lower(twins.name), '^(.*)_\d+$', 1) FROM header AS twins) AS has_twin,
        regexp_matches(name, {{ literal(patterns.LATITUDE) }}) AS says_latitude,
        regexp_matches(name, {{ literal(patterns.LONGITUDE) }}) AS says_longitude,
        is_number AND says_latitude AND NOT says_longitude AS is_latitude,
        is_number AND says_longitude AND NOT says_latitude AS is_longitude
    FROM header
    CROSS JOIN cloud_names
    INNER JOIN first_values USING (place)
    LEFT JOIN csv_columns USING (place)
    LEFT JOIN set_columns USING (place)
    LEFT JOIN (SELECT DISTINCT name, TRUE AS is_saved_index FROM pandas_index) AS saved USING (name)
),

-- Integers that behave like a key, but are not named like one.
unsure AS MATERIALIZED (
    SELECT place
    FROM described
    WHERE
        is_free
        AND is_integer
        AND (has_twin OR NOT is_axis OR (SELECT count(*) FROM described WHERE is_axis) = 1)
        AND (
            (counts_rows AND (perhaps_key OR has_twin OR place = 1) AND size >= {{ patterns.FEWEST_ROWS_IF_LIKELY }})
            OR ((counts_rows OR (perhaps_key AND starts_distinct)) AND size >= {{ patterns.FEWEST_ROWS }})
        )
),

degrees AS (
    SELECT
        metric IS NOT DISTINCT FROM 'haversine'
        AND count(*) FILTER (is_latitude) = 1 AND count(*) FILTER (is_longitude) = 1 AS takes_degrees
    FROM described
    WHERE NOT is_taken
),

measured AS MATERIALIZED (
    SELECT
        described.*,
        coordinates IS NULL AND NOT takes_degrees AS by_default,
        CASE
            WHEN coordinates IS NOT NULL THEN list_position({{ named }}, lower(name))
            WHEN takes_degrees THEN CASE WHEN is_taken THEN NULL WHEN is_latitude THEN 1 WHEN is_longitude THEN 2 END
            WHEN is_free AND (is_number OR is_list OR has_numbers OR set_form IS NOT NULL) THEN place
        END AS turn
    FROM described
    CROSS JOIN degrees
    WHERE turn IS NOT NULL
),

-- With no key by name, a column of integers that is not measured and never repeats is the id.
distinct_integers AS (
    SELECT
        place,
        if(place IN (FROM unsure), 5, 6) AS key_rank
    FROM listed
    CROSS JOIN (
        SELECT place
        FROM described
        WHERE
            id_column IS NULL
            AND NOT EXISTS (FROM described AS others WHERE others.key_rank IS NOT NULL)
            AND place NOT IN (SELECT measured.place FROM measured)
            AND (place IN (FROM unsure) OR (place = 1 AND is_free AND is_integer AND NOT is_axis))
    ) AS possible
    GROUP BY place
    HAVING count(DISTINCT {{ integer_at("place") }}) = count({{ integer_at("place") }})
),

best_keys AS MATERIALIZED (
    SELECT
        described.* EXCLUDE (key_rank),
        coalesce(described.key_rank, distinct_integers.key_rank) AS standing
    FROM described
    LEFT JOIN distinct_integers USING (place)
    WHERE id_column IS NULL
    QUALIFY standing = min(standing) OVER ()
),

large_cells AS (
    SELECT
        place AS ductda_row,
        large_numbers[place] AS written,
        numbers[place] AS number
    FROM listed
    CROSS JOIN (SELECT place FROM measured WHERE is_number AND column_type NOT IN ('FLOAT', 'DOUBLE')) AS exact
    WHERE written IS NOT NULL
),

first_rounded AS (
{{ phase("input/first_rounded", rows="large_cells") }}
),

list_columns AS (
    SELECT
        place,
        min(len(lists[place])) AS shortest,
        max(len(lists[place])) AS longest,
        bool_or(
            column_type NOT SIMILAR TO '(FLOAT|DOUBLE).*'
            AND greatest(list_max(lists[place]), -list_min(lists[place])) >= 2 ** 53
        ) AS has_large_items
    FROM listed
    CROSS JOIN (SELECT place, column_type FROM measured WHERE is_list AND set_form IS NULL) AS chosen
    GROUP BY place
),

faults (priority, fault) AS (
    SELECT 0, 'the file seems to have no header, or to have comments; read it into a table with read_csv'
    FROM described
    WHERE {{ is_csv }}
    HAVING
        bool_or(place = 1 AND (has_comments OR name LIKE '#_%'))
        OR (bool_or(regexp_full_match(name, '[-+]?[.,]?\d[-+\d.,eE]*|\[.*\d.*\]')) AND NOT bool_or(is_taken OR key_rank IS NOT NULL))
    UNION ALL
    SELECT 0, 'coordinates names ' || wanted || ' twice, or there is no such column'
    FROM (SELECT unnest({{ named }}) AS wanted) AS asked
    GROUP BY wanted
    HAVING count(*) > 1 OR wanted NOT IN (SELECT lower(name) FROM header)
    UNION ALL
    SELECT 1, 'any of ' || string_agg(name, ', ' ORDER BY place) || ' may be the id; '
        || 'choose with id_column, or give id_column := ''none'' for row numbers'
    FROM best_keys
    HAVING count(*) > 1 AND min(standing) <> 3
    UNION ALL
    SELECT 1, 'the column ' || name || ' may be the id or a coordinate; give id_column and coordinates'
    FROM best_keys
    WHERE
        has_fractions
        OR (name SIMILAR TO 'column0+' AND EXISTS (FROM header WHERE header.name SIMILAR TO 'column0*1'))
    UNION ALL
    SELECT 1, 'the pandas index is the id; name it with id_column, or save it as a column'
    FROM pandas_index
    WHERE
        id_column IS NULL
        -- A range of integers is described in place of a name.
        AND NOT regexp_matches(name, {{ literal(patterns.UNNAMED_INDEX ~ '|"name":null') }})
        AND NOT {{ is_named("name") }}
        AND NOT EXISTS (FROM best_keys WHERE standing = 1 OR best_keys.name = pandas_index.name)
    UNION ALL
    SELECT 2, 'the column ' || name || if(
        has_numbers,
        ' mixes numbers and text, or has numbers such as 0,5; correct it, leave it out of coordinates, '
        || 'or read the file into a table with read_csv and its options, such as decimal_separator',
        ' holds no numbers; choose other coordinates'
    )
    FROM measured
    WHERE NOT is_number AND NOT is_list AND set_form IS NULL
    UNION ALL
    SELECT 3, 'there are lists of numbers beside other numbers; say with coordinates which of '
        || string_agg(name, ', ' ORDER BY place) || ' to measure'
    FROM measured
    HAVING count(*) > 1 AND bool_or(is_list AND by_default)
    UNION ALL
    SELECT 3, 'the sets could be in any of ' || string_agg(name, ', ' ORDER BY place) || '; choose one with coordinates'
    FROM measured
    HAVING count(*) > 1 AND bool_or(set_form <> 'flag')
    UNION ALL
    SELECT 3, 'the lists in the column ' || name || ' have from ' || shortest || ' to ' || longest
        || ' numbers; every point needs the same number, and at least one'
    FROM measured
    INNER JOIN list_columns USING (place)
    WHERE shortest < longest OR shortest = 0
    UNION ALL
    SELECT 4, 'there is no numeric column to take as coordinates; name them with coordinates'
    FROM measured
    HAVING count(*) = 0
    UNION ALL
    SELECT 5, 'the column ' || name || ' behaves like an id; name it with id_column, or give coordinates'
    FROM measured
    INNER JOIN unsure USING (place)
    WHERE by_default AND (SELECT count(*) FROM measured AS others) > 1
    UNION ALL
    SELECT 6, CASE
        WHEN metric IS NULL AND bool_or(is_latitude) AND bool_or(is_longitude)
            THEN 'the coordinates look like degrees; give metric := ''haversine'' for kilometres '
                || 'along the globe, or metric := ''euclidean'' to measure them as plain numbers'
        WHEN metric = 'haversine' AND (
            sum(coalesce(longest, 1)) <> 2
            OR (arg_min(is_longitude, turn) AND arg_max(is_latitude, turn))
            OR (bool_and(by_default) AND list(lower(name) ORDER BY turn) = ['x', 'y'])
        ) THEN 'haversine needs two coordinates, the latitude first; name them with coordinates'
    END
    FROM measured
    LEFT JOIN list_columns USING (place)
    UNION ALL
    SELECT 7, 'the column ' || name || ' has numbers that a DOUBLE cannot hold; subtract a common offset'
    FROM measured
    LEFT JOIN list_columns USING (place)
    WHERE place = (SELECT first_row FROM first_rounded) OR (column_type = 'DOUBLE' AND may_be_rounded) OR has_large_items
),

layout AS MATERIALIZED (
    SELECT
        list(place ORDER BY turn) AS places,
        flatten(list(
            if(is_list, list_transform(range(1, longest + 1), lambda i: name || '[' || i || ']'), [name])
            ORDER BY turn
        )) AS names,
        bool_or(is_list) AS reads_lists,
        min(set_form) AS set_form,
        (SELECT min(best_keys.place) FROM best_keys) AS key_place,
        (SELECT arg_min(fault, (priority, fault)) FROM faults) AS fault
    FROM measured
    LEFT JOIN list_columns USING (place)
),

identified AS NOT MATERIALIZED (
    SELECT
        *,
        -- Types are known before any row is read, so the id keeps its own.
        struct_extract_at(
            row(
                {% for _ in keys %}
                keys_{{ loop.index }}[1],
                {% endfor %}
                ductda_id,
                if(key_place IS NULL, row_place - 1, {{ integer_at("key_place") }})
            ),
            CASE
                {% for _ in keys %}
                WHEN contains(typeof(keys_{{ loop.index }}), ',') THEN {{ loop.index }}
                {% endfor %}
                WHEN CAST(id_column AS VARCHAR) <> 'none' THEN {{ keys | length + 1 }}
                ELSE {{ keys | length + 2 }}
            END
        ) AS id,
        CASE
            WHEN metric = 'jaccard' THEN [0e0]
            WHEN NOT reads_lists THEN list_select(numbers, places)
            ELSE flatten(list_transform(places, lambda p: coalesce(lists[p], [numbers[p]])))
        END AS xs
    FROM listed
    CROSS JOIN layout
),

repeats AS (
    SELECT min(id) AS repeated
    FROM (SELECT id FROM identified GROUP BY ductda_group, id HAVING count(*) > 1) AS ids
)

SELECT
    row_place AS vertex,
    ductda_group AS grp,
    id,
    names,
    xs,
    set_form,
    list_select(all_texts, places) AS cells
FROM identified
CROSS JOIN repeats
WHERE
    CASE
        WHEN NOT coalesce(CAST(eps AS DOUBLE) BETWEEN 0 AND CAST('inf' AS DOUBLE), FALSE)
            THEN error('eps must be a distance, 0 or more')
        WHEN metric NOT IN ('{{ metrics | join("', '") }}')
            THEN error('metric must be one of {{ metrics | join(", ") }}')
        WHEN fault IS NOT NULL THEN error(fault)
        WHEN id IS NULL THEN error('a row has no id')
        WHEN ductda_group IS NULL THEN error('the point ' || id || ' has no group')
        WHEN repeated IS NOT NULL
            THEN error('the id ' || repeated || ' is used more than once; give group_column or another id_column')
        WHEN NOT list_bool_and(list_transform(xs, lambda x: isfinite(x) IS TRUE))
            THEN error('the point ' || id || ' has a missing, NaN or infinite coordinate')
        WHEN metric = 'haversine' AND abs(xs[1]) > 90
            THEN error('the latitude of the point ' || id || ' is outside -90 to 90')
        WHEN metric IN ('cosine', 'angular') AND list_max(xs) = 0 AND list_min(xs) = 0
            THEN error('the point ' || id || ' is a zero vector, which has no direction')
        WHEN metric = 'correlation' AND {{ coordinate_span(["xs"]) }} = 0
            THEN error('the values of the point ' || id || ' are all equal, so it has no correlation')
        ELSE TRUE
    END
