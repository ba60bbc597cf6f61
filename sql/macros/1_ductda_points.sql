-- The points of a table, view or file: its column `id`, and its other numeric columns as one list.
-- Refuses what the other macros could not answer exactly.
-- Produces: id, names, xs
-- Macro: ductda_points(source, eps)
-- Version: 1
-- The source comes first, so that no other name here can hide a table of the user's.
WITH ductda_source AS (
    -- Left to itself, the CSV reader skips ragged rows at the top and rounds late decimals.
    FROM query(if(
        regexp_matches(source, '(?i)\.[ct]sv(\.gz)?$'),
        'FROM read_csv(?, header := true, skip := 0, sample_size := -1)',
        'FROM query_table(?)'
    ).replace('?', '''' || replace(source, '''', '''''') || ''''))
),

listed AS (
    SELECT
        id,
        list_value(unpack(alias(COLUMNS(* EXCLUDE (id))))) AS names,
        list_value(unpack(try_cast(COLUMNS(* EXCLUDE (id)) AS DOUBLE))) AS xs,
        list_value(unpack(typeof(COLUMNS(* EXCLUDE (id))))) AS types
    FROM ductda_source
),

-- In a CSV file, one stray word makes a column of numbers text.
spoilt AS (
    SELECT cell[1] AS name
    FROM (SELECT unnest(list_zip(names, xs, types)) AS cell FROM listed) AS all_cells
    WHERE cell[3] = 'VARCHAR' AND regexp_matches(source, '(?i)\.[ct]sv(\.gz)?$')
    GROUP BY name
    HAVING count(cell[2]) < count(*) AND 5 * count(cell[2]) >= count(*)
),

cells AS (
    SELECT
        id,
        list_filter(
            list_zip(names, xs, types),
            lambda cell: regexp_full_match(
                cell[3], 'U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\(\d+,\d+\)'
            )
        ) AS numbers,
        types,
        count(*) OVER (PARTITION BY id) AS uses
    FROM listed
)

SELECT
    id,
    list_transform(numbers, lambda cell: cell[1]) AS names,
    list_transform(numbers, lambda cell: cell[2]) AS xs
FROM cells
WHERE
    CASE
        WHEN NOT coalesce(CAST(eps AS DOUBLE) BETWEEN 0 AND CAST('inf' AS DOUBLE), FALSE)
            THEN error('eps must be a distance, 0 or more')
        WHEN id IS NULL THEN error('a row has no id')
        WHEN uses > 1 THEN error('the id ' || id || ' is used more than once')
        WHEN (SELECT min(spoilt.name) FROM spoilt) IS NOT NULL
            THEN error('the column ' || (SELECT min(spoilt.name) FROM spoilt) || ' mixes numbers and text')
        WHEN regexp_matches(array_to_string(types, ' '), '(INT|INTEGER|FLOAT|DOUBLE|\d\))\[')
            THEN error('a column holds lists of numbers; give each coordinate a column of its own')
        WHEN len(numbers) = 0 THEN error('there is no numeric column beside id')
        WHEN NOT list_bool_and(list_transform(numbers, lambda cell: isfinite(cell[2]) IS TRUE))
            THEN error('the point ' || id || ' has a missing, NaN or infinite coordinate')
        ELSE TRUE
    END
