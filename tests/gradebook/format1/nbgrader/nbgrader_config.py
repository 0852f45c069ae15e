c = get_config()
c.LateSubmissionPlugin.penalty_method = 'zero'
