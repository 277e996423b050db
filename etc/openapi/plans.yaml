plans:
  paths:
    /v1/plans:
      get:
        <<: *plannerOrReader
        tags: [plans]
        operationId: listPlans
        summary: List the plans, each at its newest revision
        parameters: [*after, *limit, {name: order, in: query, schema: {enum: [id, newest], default: id}}]
        responses:
          '200':
            description: A page of them
            content:
              application/json:
                schema:
                  type: object
                  required: [plans]
                  properties:
                    plans:
                      type: array
                      items:
                        type: object
                        required: [id, revision, duration]
                        properties:
                          serial: {type: integer, description: What `order=newest` goes by}
                          id: *text
                          revision: *whole
                          arm: *name
                          load: *name
                          solver: &solver {enum: [reach, sarsa], default: reach}
                          created: *time
                          duration: *number
                    next: *next
          default: *problem
      post:
        <<: *planner
        tags: [plans]
        operationId: plan
        summary: Time a path as fast as the limits allow
        description: The same request again gives the same `id`, with what has been learned since.
        requestBody:
          required: true
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PlanRequest'}
              example:
                joint_names: [shoulder, elbow]
                limits: {velocity: 2, acceleration: 4}
                path: {waypoints: [[0, 0], [0.6, 0.2], [1, 1]]}
                period: 0.25
        responses:
          '200': &plan
            description: The plan, in the `format` that was asked for
            headers:
              Content-Location: {description: Names the plan and its revision, schema: *text}
            content:
              application/json:
                schema:
                  oneOf: [{$ref: '#/components/schemas/Plan'}, {$ref: '#/components/schemas/JointTrajectory'}]
              text/csv: {schema: *text}
              application/octet-stream: {}
          '201': *plan
          '202': {<<: *job, description: 'A job, for `background` or for long learning'}
          default: *problem
    /v1/plans/{id}:
      parameters: [&byPlan {name: id, in: path, required: true, schema: *text, example: 9f2c41d07be35a68}]
      get:
        <<: *plannerOrReader
        tags: [plans]
        operationId: getPlan
        summary: A revision of a plan
        parameters:
          - &revision {name: revision, in: query, description: By default the newest, schema: *whole}
          - {name: period, in: query, description: By default the one last asked for, schema: *number}
          - {name: format, in: query, schema: &format {enum: [json, csv, float64, ros2], default: json}}
          - {name: samples, in: query, schema: {type: boolean, default: true}}
          - {name: torque, in: query, schema: *flag}
          - {name: tool, in: query, schema: *flag}
          - {<<: *gains, name: pulses}
        responses: {'200': *plan, default: *problem}
      delete:
        <<: *admin
        tags: [plans]
        operationId: deletePlan
        summary: Delete a plan, with its Q-table and what was ruled out
        responses: *deleted
    /v1/plans/{id}/explanation:
      parameters: [*byPlan]
      get:
        <<: *plannerOrReader
        tags: [plans]
        operationId: explainPlan
        summary: Which limit of which joint binds where
        parameters: [*revision]
        responses:
          '200':
            description: Why it takes that long
            content: {application/json: {schema: {$ref: '#/components/schemas/Explanation'}}}
          default: *problem
    /v1/plans/{id}/feedback:
      parameters: [*byPlan]
      get:
        <<: *plannerOrReader
        tags: [plans]
        operationId: listPlanFeedback
        summary: List a plan's torque logs, with their results
        parameters: *paged
        responses: *feedbackPage
      post:
        <<: *planner
        tags: [plans]
        operationId: sendPlanFeedback
        summary: Learn from the torque log of a run
        description: A log is applied exactly once. The same log again gives the same job.
        parameters:
          - {<<: *revision, description: The one that was run}
          - *unit
          - *gains
          - *positionGains
          - *timeUnit
          - *timeColumn
          - *torqueColumns
          - *positionColumns
        requestBody: *torqueLog
        responses: {'202': *job, default: *problem}
    /v1/q-tables:
      get:
        <<: *plannerOrReader
        tags: [plans]
        operationId: listQTables
        summary: List SARSA's tables
        parameters: *paged
        responses:
          '200':
            description: A page of them
            content:
              application/json:
                schema:
                  type: object
                  required: [q_tables]
                  properties: {q_tables: {type: array, items: {$ref: '#/components/schemas/QTableSummary'}}, next: *next}
          default: *problem
    /v1/q-tables/{id}:
      parameters: [*byPlan]
      get:
        <<: *plannerOrReader
        tags: [plans]
        operationId: getQTable
        summary: Export a plan's table
        responses:
          '200': {description: The table, content: &qTable {application/json: {schema: {$ref: '#/components/schemas/QTable'}}}}
          default: *problem
      put:
        <<: *admin
        tags: [plans]
        operationId: putQTable
        summary: Import a plan's table, before or after the plan is made
        requestBody: {required: true, content: *qTable}
        responses:
          '200': &storedTable
            description: What is stored
            content: {application/json: {schema: {$ref: '#/components/schemas/QTableSummary'}}}
          '201': *storedTable
          default: *problem
      delete:
        <<: *admin
        tags: [plans]
        operationId: deleteQTable
        summary: Delete a plan's table
        responses: *deleted
  components:
    schemas:
      PlanRequest:
        type: object
        description: It needs an `arm`, or else `limits`. With both, the limits may only narrow the arm's.
        required: [path]
        properties:
          arm: *name
          load: {<<: *name, default: default}
          joint_names: *texts
          continuous: {<<: *texts, description: 'With no arm: the joints that turn without end'}
          limits: {$ref: '#/components/schemas/Limits'}
          path:
            anyOf:
              - $ref: '#/components/schemas/Path'
              - {type: object, required: [points], description: 'A ROS JointTrajectory, whose joints are matched by name'}
              - {type: string, description: 'The text of a CSV file, or of a JointTrajectory'}
          max_velocity_scaling_factor: &share {type: number, exclusiveMinimum: 0, maximum: 1}
          max_acceleration_scaling_factor: *share
          start_velocity: &endVelocity {<<: *numbers, description: It must lie along the path. By default the arm rests.}
          end_velocity: *endVelocity
          duration: {type: number, description: By default the least}
          tool_limits:
            type: object
            properties:
              link: {type: string, description: By default the tool}
              point: *vector
              speed: *number
              angular_speed: *number
              acceleration: *number
              zones:
                type: array
                maxItems: 64
                description: Further limits on speed, from one waypoint to a later one
                items: {type: object, required: [from, to, speed], properties: {from: *whole, to: *whole, speed: *number}}
          solver: *solver
          sarsa:
            type: object
            properties:
              alpha: {type: number, default: 0.8}
              gamma: {type: number, default: 0.8}
              epsilon: {type: number, default: 0.01}
              rho: {type: number, default: 0.1}
              stages: *whole
              levels: *whole
              episodes: *whole
              seed: {type: integer, default: 1}
          background: {type: boolean, default: false, description: Answer with a job}
          period: {type: number, default: 0.001, description: Between samples}
          format: *format
          samples: {type: boolean, default: true}
          torque: {type: boolean, default: false, description: Add the model's torques}
          tool: {type: boolean, default: false, description: Add the tool's position}
          pulses: {<<: *perJoint, description: 'Add encoder counts, at so many per radian or metre'}
      Path:
        type: object
        description: Either `waypoints` or `text`
        properties:
          waypoints: {<<: *rows, maxItems: 200000}
          text: {type: string, description: 'Of a CSV file, or of a JointTrajectory'}
          fit: {enum: [polyline, spline], default: polyline}
          tolerance: {type: number, default: 0.002, description: 'From the polyline, Euclidean in joint space'}
          knots: {<<: *numbers, description: For a spline}
          parameter: {enum: [joints, tool], description: What s measures}
      Plan:
        type: object
        required: [id, revision, duration, solver, planning_seconds, probe, peak, waypoint_times, period]
        properties:
          id: *text
          revision: {type: integer, description: Grows when the answer changes}
          arm: *name
          load: *name
          learned_from: {type: integer, description: How many torque logs it allows for}
          duration: *number
          solver: *solver
          planning_seconds: {type: number, description: CPU time from waypoints to the verified profile}
          learning:
            type: object
            properties: {episodes: *whole, resumed: *flag, stages: *whole, levels: *whole, entries: *whole}
          probe: {type: boolean, description: It is slowed for want of feedback}
          note: *text
          peak:
            type: object
            description: The greatest share of each limit
            properties:
              velocity: *number
              acceleration: *number
              torque: *number
              jerk: *number
              tool_speed: *number
              tool_angular_speed: *number
              tool_acceleration: *number
          waypoint_times: *numbers
          period: *number
          trajectory:
            type: object
            description: Samples at whole periods, from 0 to the first at or after `duration`
            required: [joint_names, time, position, velocity, acceleration]
            properties:
              joint_names: *texts
              time: *numbers
              position: *rows
              velocity: *rows
              acceleration: *rows
              torque: *rows
              pulses: {type: array, items: {type: array, items: *whole}}
              tool: {type: array, items: *vector}
        examples:
          - {id: 9f2c41d07be35a68, revision: 1, duration: 1.2653, solver: reach, planning_seconds: 0.0003,
             probe: false, peak: {velocity: 1, acceleration: 0.999}, waypoint_times: [0, 1.2653], period: 0.001}
      Explanation:
        type: object
        required: [id, revision, duration, totals, stretches, phase_plane]
        properties:
          id: *text
          revision: *whole
          duration: *number
          slowed_by: {enum: [probe, duration], description: Why no limit is reached}
          totals:
            type: array
            description: For each cause, longest first
            items:
              type: object
              properties:
                <<: &binding
                  limit:
                    enum: [velocity, acceleration, torque, jerk, tool_speed, tool_angular_speed, tool_acceleration,
                           ruled_out]
                  joint: *text
                  peak: {type: number, description: The greatest share of that limit}
                seconds: *number
                share_of_duration: *number
          stretches:
            type: array
            description: The same causes, in order
            items: {type: object, properties: {<<: *binding, time: *pair, s: *pair}}
          phase_plane:
            type: object
            properties:
              s: *numbers
              speed: {<<: *numbers, description: ds/dt}
              limit_curve: {<<: *numbers, description: The speed above which a limit other than jerk must break}
              ruled_out: {type: array, items: {type: object, properties: {s: *pair, above: *pair}}}
      JointTrajectory:
        type: object
        description: ROS 2's trajectory_msgs/JointTrajectory
        required: [header, joint_names, points]
        properties:
          header:
            type: object
            properties: {stamp: &stamp {type: object, properties: {sec: *whole, nanosec: *whole}}, frame_id: *text}
          joint_names: *texts
          points:
            type: array
            items:
              type: object
              properties:
                positions: *numbers
                velocities: *numbers
                accelerations: *numbers
                effort: *numbers
                time_from_start: *stamp
      QTable:
        type: object
        required: [format, stages, levels, margin, spacing, entries, dead_ends]
        properties:
          format: {const: 1}
          plan: *text
          stages: *whole
          levels: *whole
          margin: {type: number, description: The share of each limit that was kept back}
          spacing: {<<: *numbers, description: 'The step in speed between levels, at each node'}
          entries: {<<: *rows, description: 'Each is a stage, a level, an action and its value'}
          dead_ends: {<<: *rows, description: Each is a stage and a range of levels}
      QTableSummary:
        type: object
        required: [plan, updated, stages, levels, entries, bytes]
        properties:
          plan: *text
          updated: *time
          stages: *whole
          levels: *whole
          episodes: {type: integer, description: Absent if it was imported}
          entries: *whole
          bytes: *whole
