-- Each vertex once. The vertices are a matrix's labels if it has any, else the range of ids that a
-- header declares, else the ends of the edges. Those in the user's list of vertices are added.
-- Reads: edges (src, dst, perhaps grp), labels (id), listed (id, perhaps grp, a1, ...)
-- Produces: id, grp if grouped, a1, a2, ...
-- Version: 3
{% set group = ", grp" if grouped else "" %}
WITH mentions AS (
    {% if labels %}
    SELECT {{ "CAST(id AS " ~ id_type ~ ")" if id_type else "id" }} AS id
    FROM {{ labels }} AS labels
    {% elif declared is none %}
    SELECT src AS id{{ group }} FROM {{ edges }} AS edges
    UNION ALL
    SELECT dst AS id{{ group }} FROM {{ edges }} AS edges
    {% else %}
    SELECT CAST(id AS {{ id_type or "BIGINT" }}) AS id
    FROM range({{ declared.start }}, {{ declared.stop }}) AS declared (id)
    {% endif %}
    {% if listed %}
    UNION ALL
    SELECT id{{ group }} FROM {{ listed }} AS listed
    {% endif %}
),

{% if signed_type and not grouped %}
-- As bits, 32 to a word, nearby ids make a hash table that stays in the processor's cache.
words AS (
    SELECT
        {{ shifted_right("id", 5) }} AS word,
        bit_or(CAST(1 AS BIGINT) << CAST(id & 31 AS INT)) AS present
    FROM mentions
    GROUP BY {{ shifted_right("id", 5) }}
),

ids AS (
    SELECT CAST(words.word * 32 + places.place AS {{ signed_type }}) AS id
    FROM words
    CROSS JOIN range(0, 32) AS places (place)
    WHERE {{ shifted_right("words.present", "CAST(places.place AS INT)") }} & 1 = 1
)
{% else %}
ids AS (
    SELECT DISTINCT id{{ group }}
    FROM mentions
)
{% endif %}

SELECT
    ids.*
    {% for position in range(1, attributes + 1) %}
    , listed.a{{ position }}
    {% endfor %}
FROM ids
{% if attributes %}
LEFT JOIN {{ listed }} AS listed ON ids.id = listed.id{{ " AND ids.grp = listed.grp" if grouped }}
{% endif %}
