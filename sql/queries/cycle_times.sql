-- Each plan's duration over its revisions, in seconds, and as a share of its first.
SELECT id AS plan, arm, revision, created, round(duration, 4) AS duration,
       round(duration - lag(duration) OVER revisions, 4) AS change,
       round(duration / first_value(duration) OVER revisions, 3) AS share_of_first,
       round(peak_torque, 3) AS peak_torque
FROM plans
WINDOW revisions AS (PARTITION BY id ORDER BY revision)
ORDER BY id, revision;
