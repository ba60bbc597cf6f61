-- Messages along edges, and a hash that both engines compute alike.
-- Version: 1

{# A relation of each vertex that gets a message, with all that it gets merged into one.

   `send` goes along each edge and `send_back` against it; NULL is no message. They see the row
   `edge`, and the sender's state as `src` or `dst`; with `both_ends`, the receiver's too. `merge` is
   an aggregate of `message`. The sender's `carried` columns keep messages apart. `prefix` comes
   before the names of the edge's columns src and dst. #}
{% macro messages(edges, states, send, merge, send_back=none, both_ends=false, only_changed=false, carried=[], prefix="") %}
(
    SELECT
        {{ (carried + ["vertex"]) | join(", ") }},
        (
            {{ merge }}
        ) AS message
    FROM (
        {% for sender, receiver, sent in [("src", "dst", send), ("dst", "src", send_back)] if sent %}
        {{ "UNION ALL" if not loop.first }}
        SELECT
            {% for column in carried %}
            {{ sender }}.{{ column }},
            {% endfor %}
            edge.{{ prefix ~ receiver }} AS vertex,
            (
                {{ sent }}
            ) AS message
        FROM {{ edges }} AS edge
        INNER JOIN {{ states }} AS {{ sender }} ON edge.{{ prefix ~ sender }} = {{ sender }}.vertex
        {% if both_ends %}
        INNER JOIN {{ states }} AS {{ receiver }} ON edge.{{ prefix ~ receiver }} = {{ receiver }}.vertex
        {% endif %}
        {{ "WHERE " ~ sender ~ ".changed" if only_changed }}
        {% endfor %}
    ) AS sent
    WHERE message IS NOT NULL
    GROUP BY {{ (carried + ["vertex"]) | join(", ") }}
)
{% endmacro %}

{# A whole number below 2^31 - 1 that depends on two others below 2^31 as if at random. It is a
   polynomial modulo that prime, since each engine has its own hash. #}
{% macro scrambled(one, other) %}
{{ stirred("(" ~ stirred("CAST(" ~ one ~ " AS BIGINT)") ~ " + " ~ other ~ ") % 2147483647") }}
{% endmacro %}

{% macro stirred(x) %}
((((({{ x }}) * 1583458089 + 784588716) % 2147483647) * ({{ x }}) + 1013904223) % 2147483647)
{% endmacro %}
