-- How near each joint has come to its torque limit, over an arm's applied logs. The margin is what
-- was left, in N m, and is negative past the limit. `log` and `plan` are those of the worst case.
SELECT feedback.arm, feedback.load,
       coalesce(json_extract(joint_names, '$[' || joint.key || ']'), joint.key + 1) AS joint,
       round(min(joint.value), 2) AS least_margin,
       round(json_extract(result, '$.peak[' || joint.key || ']'), 3) AS peak_share,
       count(*) AS logs, feedback.id AS log, plan
FROM feedback
JOIN json_each(result, '$.margin') AS joint
LEFT JOIN plans ON plans.id = plan AND plans.revision = feedback.revision
WHERE state = 'done'
GROUP BY feedback.arm, feedback.load, joint.key
ORDER BY feedback.arm, feedback.load, joint.key;
