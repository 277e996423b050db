-- The closest calls: for each robot and minute, the moment of its least clearance.
SELECT received, fleet, robot, run, round(min(clearance), 3) AS clearance,
       coalesce(nearest_robot, nearest) AS nearest, round(x, 2) AS x, round(y, 2) AS y,
       round(sqrt(vx * vx + vy * vy), 2) AS speed, behavior, shielded
FROM decisions
WHERE clearance < 0.25 -- m, surface to surface
GROUP BY fleet, robot, substr(received, 1, 16)
ORDER BY min(clearance)
LIMIT 100;
