-- Assigns each edge to a part. The strategy 2d arranges the parts in columns of `side` parts, the
-- last column perhaps shorter. An edge's src picks the column, and its dst picks the part in it.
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
