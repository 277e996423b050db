-- Where robots get blocked, and by what: squares of one metre, each named by its lower left corner.
SELECT fleet, floor(x) AS x, floor(y) AS y, coalesce(blocking_robot, reason) AS blocked_by,
       count(*) AS decisions, count(DISTINCT robot) AS robots, max(received) AS latest
FROM decisions
WHERE status = 'blocked'
GROUP BY 1, 2, 3, 4
ORDER BY count(*) DESC
LIMIT 100;
