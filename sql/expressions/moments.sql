-- Arithmetic that the monoids of sql/profile/ share.
-- Version: 1

{# An exponent e with size / 2^e between 1 and 4, however an engine rounds its logarithm. The
   quotient is less only below the least normal DOUBLE, where e is -1022. #}
{% macro binary_exponent(size) %}
floor(log2(greatest({{ size }}, 4e-308)) - 5e-1)
{% endmacro %}

{# From n and s1, ..., s4, the sums of the powers of some y: the sum of (y + shift)^power. #}
{% macro shifted_sum(power) %}
{% if power == 1 %}
(s1 + shift * n)
{% elif power == 2 %}
(s2 + shift * (2 * s1 + shift * n))
{% elif power == 3 %}
(s3 + shift * (3 * s2 + shift * (3 * s1 + shift * n)))
{% else %}
(s4 + shift * (4 * s3 + shift * (6 * s2 + shift * (4 * s1 + shift * n))))
{% endif %}
{% endmacro %}
