-- One policy version against another, over each fleet's ended runs. The delay is that of arrivals.
SELECT fleet, policy, version, count(*) AS runs, sum(outcome = 'arrived') AS arrived,
       round(avg(delay) FILTER (WHERE outcome = 'arrived'), 2) AS mean_delay,
       round(max(delay) FILTER (WHERE outcome = 'arrived'), 2) AS worst_delay,
       round(min(least_clearance), 3) AS least_clearance,
       round(avg(switches), 1) AS mean_switches,
       round(avg(shield_interventions), 1) AS mean_shield_interventions
FROM runs
WHERE outcome != 'running'
GROUP BY fleet, policy, version
ORDER BY fleet, policy, version;
