-- Each edge's part. 2d cuts the adjacency matrix into columns of `side` parts, the last perhaps
-- shorter: an edge's start picks the column and its end the part in it.
-- Reads: edges (src, dst, perhaps value)
-- Produces: the columns of edges, part
-- Version: 1
{% set column_start = "(" ~ scrambled("src", 0) ~ " % " ~ parts ~ ")" %}
{% set column_start = "(" ~ column_start ~ " - " ~ column_start ~ " % " ~ side ~ ")" %}
SELECT
    *,
    CAST(
        {% if strategy == "random" %}
        {{ scrambled("src", "dst") }} % {{ parts }}
        {% elif strategy == "canonical" %}
        {{ scrambled("least(src, dst)", "greatest(src, dst)") }} % {{ parts }}
        {% elif strategy == "1d" %}
        {{ scrambled("src", 0) }} % {{ parts }}
        {% else %}
        {{ column_start }} + {{ scrambled("dst", 1) }} % least({{ side }}, {{ parts }} - {{ column_start }})
        {% endif %}
    AS INT) AS part
FROM {{ edges }} AS edges
