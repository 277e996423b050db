page:
  paths:
    /:
      get:
        <<: *anyone
        tags: [page]
        operationId: getPage
        summary: The page, which holds no data itself
        responses:
          '200': {description: The page, content: {text/html: {schema: *text}}}
          default: *problem
    /page/{file}:
      parameters: [{name: file, in: path, required: true, schema: *text}]
      get:
        <<: *anyone
        tags: [page]
        operationId: getPageFile
        summary: One of the page's own files
        responses:
          '200': {description: The file, content: {text/css: {}, text/html: {}, text/javascript: {}, image/svg+xml: {}}}
          default: *problem
    /v1/fleets/{name}/floor.svg:
      parameters: [*byFleet]
      get:
        <<: *reader
        tags: [page]
        operationId: plotFloor
        summary: A fleet's floor, as it is now
        parameters:
          - &width {name: width, in: query, schema: {type: integer, minimum: 200, maximum: 8000, default: 1000}}
          - &height {name: height, in: query, description: The greatest,
                     schema: {type: integer, minimum: 200, maximum: 8000, default: 600}}
          - &view {name: view, in: query, description: 'Left, bottom, right and top, in metres', schema: *text,
                   example: '0,0,20,10'}
          - &withMap {name: map, in: query, description: 'False leaves out walls, obstacles and the trail',
                      schema: {type: boolean, default: true}}
          - {name: robot, in: query, description: The one to mark, schema: *text}
        responses: &plot
          '200': {description: The plot, content: {image/svg+xml: {}}}
          default: *problem
    /v1/replays/{decision}:
      parameters: [&byDecision {<<: *byNumber, name: decision}]
      get:
        <<: *reader
        tags: [page]
        operationId: getReplay
        summary: The run that a decision is of, with the stops in it
        responses:
          '200': {description: The replay, content: {application/json: {schema: {$ref: '#/components/schemas/Replay'}}}}
          default: *problem
    /v1/replays/{decision}/floor.svg:
      parameters: [*byDecision]
      get:
        <<: *reader
        tags: [page]
        operationId: plotReplayFloor
        summary: The floor and the trail, at a decision
        parameters:
          - *width
          - *height
          - *view
          - *withMap
          - {name: at, in: query, description: Another decision of the replay, schema: *whole}
        responses: *plot
    /v1/replays/{decision}/timeline.svg:
      parameters: [*byDecision]
      get:
        <<: *reader
        tags: [page]
        operationId: plotReplayTimeline
        summary: A replay's behaviour, speed, clearance and tracking error
        parameters: [*width]
        responses: *plot
    /v1/plans/{id}/plot.svg:
      parameters: [*byPlan]
      get:
        <<: *plannerOrReader
        tags: [page]
        operationId: plotPlan
        summary: What binds when, the phase plane, and each joint against its limits
        parameters:
          - *width
          - *revision
          - {name: part, in: query, schema: {enum: [all, bindings, phase_plane, joints], default: all}}
        responses: *plot
    /v1/trainings/{id}/curve.svg:
      parameters: [*byNumber]
      get:
        <<: *reader
        tags: [page]
        operationId: plotLearningCurve
        summary: A training's learning curve
        parameters: [*width]
        responses: *plot
  components:
    schemas:
      Replay:
        type: object
        required: [fleet, robot, cut_before, cut_after, decisions, seconds, stops, more_stops]
        properties:
          fleet: *name
          robot: *text
          run: *whole
          cut_before: {type: boolean, description: The run has earlier decisions than these}
          cut_after: *flag
          decisions: {type: array, items: *whole, description: Their ids}
          seconds: {<<: *numbers, description: The time of each}
          stops:
            type: array
            maxItems: 1000
            items:
              type: object
              properties:
                received: *time
                seconds: *number
                duration: *number
                silent: {type: boolean, description: No state came}
                decision: {$ref: '#/components/schemas/Decision'}
          more_stops: *flag
