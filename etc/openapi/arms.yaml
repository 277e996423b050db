arms:
  paths:
    /v1/arms:
      get:
        <<: *plannerOrReader
        tags: [arms]
        operationId: listArms
        summary: List the arms
        parameters: *paged
        responses:
          '200':
            description: A page of them
            content:
              application/json:
                schema:
                  type: object
                  required: [arms]
                  properties:
                    arms: {type: array, items: {type: object, required: [name], properties: {name: *name, updated: *time}}}
                    next: *next
          default: *problem
    /v1/arms/{name}:
      parameters: [&byArm {<<: *byName, example: lever}]
      get:
        <<: *plannerOrReader
        tags: [arms]
        operationId: getArm
        summary: An arm, with its URDF or DH table
        responses:
          '200': &arm
            description: The arm, with the joints and limits that it settled on
            content: {application/json: {schema: {$ref: '#/components/schemas/Arm'}}}
          default: *problem
      put:
        <<: *admin
        tags: [arms]
        operationId: putArm
        summary: Create or replace an arm, from either `urdf` or `dh`
        requestBody:
          required: true
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Arm'}
              example:
                dh:
                  convention: modified
                  joints:
                    - {name: turn, d: 0.5, mass: 3, center: [0.1, 0, 0]}
                    - {name: lift, alpha: 1.5708, mass: 2, center: [0.4, 0, 0]}
                limits: {velocity: 2, torque: 40}
        responses: {'200': *arm, '201': *arm, default: *problem}
      delete:
        <<: *admin
        tags: [arms]
        operationId: deleteArm
        summary: Delete an arm, with what it has learned
        responses: *deleted
    /v1/arms/{name}/feedback:
      parameters: [*byArm]
      get:
        <<: *plannerOrReader
        tags: [arms]
        operationId: listArmFeedback
        summary: List an arm's torque logs, with their results
        parameters: *paged
        responses: &feedbackPage
          '200':
            description: A page of them
            content:
              application/json:
                schema:
                  type: object
                  required: [feedback]
                  properties: {feedback: {type: array, items: {$ref: '#/components/schemas/Feedback'}}, next: *next}
          default: *problem
      post:
        <<: *planner
        tags: [arms]
        operationId: sendArmFeedback
        summary: Learn from a log of any motion, which needs the joints' positions
        parameters:
          - &load {name: load, in: query, description: What the arm carries, schema: {<<: *name, default: default}}
          - &unit {name: unit, in: query, description: Required here or in the body, schema: &torqueUnit {enum: [Nm, A]}}
          - &gains {name: gains, in: query, description: 'A number, or one per joint with commas between', schema: *text}
          - &positionGains {<<: *gains, name: position_gains}
          - &timeUnit {name: time_unit, in: query, schema: &timeUnits {enum: [s, ms, us, ns]}}
          - &timeColumn {name: time_column, in: query, description: 'A title, or a number from 1', schema: *text}
          - &torqueColumns {name: torque_columns, in: query, schema: *text,
                            description: 'A title or number for each joint, or what their titles share'}
          - &positionColumns {<<: *torqueColumns, name: position_columns}
        requestBody: &torqueLog
          required: true
          content:
            application/json: {schema: {$ref: '#/components/schemas/TorqueLog'}}
            text/csv: {schema: *text}
        responses: {'202': *job, default: *problem}
    /v1/arms/{name}/learning:
      parameters: [*byArm]
      get:
        <<: *plannerOrReader
        tags: [arms]
        operationId: getLearning
        summary: What an arm has learned of one load
        parameters: [*load]
        responses: &learning
          '200':
            description: What is known now
            content: {application/json: {schema: {$ref: '#/components/schemas/Learning'}}}
          default: *problem
      delete:
        <<: *admin
        tags: [arms]
        operationId: resetLearning
        summary: Forget what was learned
        parameters: [{name: load, in: query, description: 'Without it, of every load', schema: *name}]
        responses: *deleted
    /v1/arms/{name}/learning/rollback:
      parameters: [*byArm]
      post:
        <<: *admin
        tags: [arms]
        operationId: rollBackLearning
        summary: Undo a log, and all later ones of its load
        requestBody:
          required: true
          content:
            application/json:
              schema: {type: object, required: [before], properties: {before: {type: integer, description: The log}}}
              example: {before: 12}
        responses: *learning
  components:
    schemas:
      PerJoint:
        description: One number for all joints, or one for each
        oneOf: [*number, *numbers]
      Limit:
        description: One number for all joints; or for each a number, or a lower and an upper limit
        oneOf: [*number, {type: array, items: {oneOf: [*number, &pair {<<: *numbers, minItems: 2, maxItems: 2}]}}]
      Limits:
        anyOf:
          - type: object
            properties:
              position:
                type: array
                description: For each joint, its lower and upper bound
                items: {type: [array, 'null'], items: *number, minItems: 2, maxItems: 2}
              velocity: &jointLimit {$ref: '#/components/schemas/Limit'}
              acceleration: *jointLimit
              torque: *jointLimit
              jerk: *jointLimit
              torque_curve:
                type: array
                description: For each joint, pairs of a speed and the greatest torque there
                items: {type: [array, 'null'], items: *numbers, minItems: 2, maxItems: 8}
          - {type: string, description: The text of MoveIt's joint_limits.yaml}
          - {type: object, required: [joint_limits], description: The same as JSON}
      Payload:
        type: object
        required: [mass]
        properties:
          link: {type: string, description: By default the tool}
          <<: &mass
            mass: *number
            center: &vector {<<: *numbers, minItems: 3, maxItems: 3}
            inertia: {<<: *numbers, minItems: 6, maxItems: 6, description: 'About the centre: ixx, ixy, ixz, iyy, iyz, izz'}
      Arm:
        type: object
        properties:
          name: *name
          urdf: {type: string, description: 'Its text, with xacro expanded'}
          dh:
            type: object
            required: [convention, joints]
            properties:
              convention: {enum: [standard, modified]}
              joints:
                type: array
                items:
                  type: object
                  properties:
                    name: *text
                    type: {enum: [revolute, continuous, prismatic, fixed], default: revolute}
                    a: *number
                    alpha: *number
                    d: *number
                    theta: *number
                    <<: *mass
          joint_names: {<<: *texts, maxItems: 32, description: Picks and orders the moving joints}
          dynamics:
            enum: [learn, exact, none]
            default: learn
            description: The model is a guess until feedback confirms it; is trusted; or sets no torque limits
          limits: {$ref: '#/components/schemas/Limits'}
          friction: {type: object, properties: {viscous: &perJoint {$ref: '#/components/schemas/PerJoint'}, coulomb: *perJoint}}
          rotor_inertia: *perJoint
          gravity: {<<: *vector, default: [0, 0, -9.81]}
          payload: {$ref: '#/components/schemas/Payload'}
          loads:
            type: object
            description: Further payloads by name, of which a plan picks one
            additionalProperties: {$ref: '#/components/schemas/Payload'}
      TorqueLog:
        type: object
        description: Either `time` and `torque`, or `csv`
        properties:
          revision: {type: integer, description: For a plan's log. The one that was run.}
          load: {<<: *name, description: For an arm's log}
          unit: *torqueUnit
          time: {<<: *numbers, maxItems: 500000}
          torque: *rows
          position: *rows
          joint_names: {<<: *texts, description: 'The rows'' order, if it is not the arm''s'}
          csv: {type: string, description: A logger's table}
          gains: *perJoint
          position_gains: *perJoint
          time_unit: *timeUnits
          time_column: &column {type: [string, integer]}
          torque_columns: &columns {oneOf: [*text, {type: array, items: *column}]}
          position_columns: *columns
        examples: [{revision: 1, unit: Nm, time: [0, 0.004], torque: [[0.1, 31.2], [8.4, 44.9]]}]
      Learning:
        type: object
        required: [arm, load, logs, loads]
        properties:
          arm: *name
          load: *name
          loads: {<<: *texts, description: All that the arm has learned of}
          logs: *whole
          newest_log: *whole
          unchanged_since_log: *whole
          <<: &estimates
            payload:
              type: object
              properties:
                link: *text
                mass: *number
                unknown_mass: {type: number, description: What the arm's document lacks}
                center: *vector
            friction: &friction {type: object, properties: {viscous: *numbers, coulomb: *numbers}}
            rotor_inertia: *numbers
            offset: *numbers
            deviation:
              type: object
              description: The standard deviations of those
              properties: {payload: *number, friction: *friction, rotor_inertia: *numbers, offset: *numbers}
            misfit: {<<: *numbers, description: The torque that no model explained}
      Feedback:
        type: object
        required: [id, arm, load, received, samples, state]
        properties:
          id: *whole
          arm: *name
          load: *name
          plan: *text
          revision: *whole
          received: *time
          samples: *whole
          job: *whole
          state: {enum: [queued, running, done, failed, cancelled, undone]}
          result: {$ref: '#/components/schemas/FeedbackResult'}
      FeedbackResult:
        type: object
        required: [log, arm, load, peak, margin, overloaded_samples]
        properties:
          log: *whole
          arm: *name
          load: *name
          plan: *text
          logged_revision: *whole
          peak: {<<: *numbers, description: Each joint's greatest measured share of its limit}
          margin: {<<: *numbers, description: Each joint's least torque to spare}
          overloaded_samples: *whole
          ruled_out: {type: array, items: {type: object, properties: {s: *numbers, time: *numbers}}}
          duration_before: *number
          revision: *whole
          duration: *number
          withdrawn: {type: string, description: Why no motion is left}
          delay: {type: number, description: 'When the motion began, on the log''s clock'}
          noise: *numbers
          prediction_error: *numbers
          fit_error: *numbers
          load_changed: *flag
          changed: {enum: [load, friction, arm]}
          unexplained: {type: string, description: Why the log fits no model}
          <<: *estimates
