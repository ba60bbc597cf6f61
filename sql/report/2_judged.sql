-- The barcode, with a mark on each loop and void that lasts too long to be noise. A bar that is cut
-- off is judged by its part up to the eps of its dimension.
-- Reads: barcode (dim, birth, death, cut_off, cycle)
-- Produces: the columns of barcode, stands_out
-- Version: 2
SELECT
    dim,
    birth,
    death,
    cut_off,
    cycle,
    (
        FALSE
        {% for dim, least_ratio in limits.items() %}
        OR (dim = {{ dim }} AND least(death, {{ eps[dim] }}) > {{ least_ratio }} * birth)
        {% endfor %}
    ) AS stands_out
FROM {{ barcode }} AS barcode
ORDER BY dim, birth - death, birth
