---
joint_limits:
  shoulder_pan_joint: &same {has_velocity_limits: true, max_velocity: !degrees 120,
    has_acceleration_limits: yes, max_acceleration: 5e0, has_effort_limits: false}
  elbow_joint:
    <<: *same
    "min_position": -.inf
    note: [~, null, 'text']
...
