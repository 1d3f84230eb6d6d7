models:
  - name: revenue_ranks
    description: "One row per run, model or history weighting, cohort and firm."
    columns:
      - &run_id { name: run_id, description: The run. }
      - &model { name: model, description: The model. }
      - &cohort { name: cohort, description: The year of the decision date. }
      - &cik { name: cik, description: The filer's Central Index Key. }
      - &rank { name: rank, description: "The firm's place in its cohort, from 1." }
      - { name: n_ranked, description: "Firms in the cohort, labelled or not." }
      - &score { name: score, description: The mean over seeds of its percentile rank. It is no probability. }
      - &probability { name: probability, description: The mean over seeds of its chance to outperform. }
      - &outperform { name: outperform, description: "True if it outgrew its peers' median; NULL without a label." }

  - name: revenue_by_cohort
    description: "One row per run, model and cohort that has labels."
    columns:
      - *run_id
      - *model
      - *cohort
      - &n { name: n, description: Labelled firms. }
      - &n_unlabelled { name: n_unlabelled, description: Firms ranked that have no label. }
      - &base_rate { name: base_rate, description: The share of the labelled that outperformed. }
      - { name: auc, description: The chance that a firm that outperformed scored above one that did not. The interval is DeLong's. }
      - &auc_lower { name: auc_lower, description: "The lower end of its 95% interval." }
      - &auc_upper { name: auc_upper, description: The upper end. }
      - &accuracy { name: accuracy, description: "The share of right calls, with yes above a probability of 0.5." }
      - &precision { name: precision, description: The share of yes calls that were right. }
      - &top10_precision { name: top10_precision, description: "The share that outperformed, of the labelled among each cohort's first 10%." }
      - &top10_lower { name: top10_lower, description: "The lower end of its 95% Wilson interval." }
      - &top10_upper { name: top10_upper, description: The upper end. }
      - &top10_n { name: top10_n, description: Labelled firms among them. }
      - &top10_unlabelled { name: top10_unlabelled, description: Firms among them that have no label. }
      - &top5_precision { name: top5_precision, description: "The share that outperformed, of the labelled among each cohort's first 5%." }
      - &top5_lower { name: top5_lower, description: "The lower end of its 95% Wilson interval." }
      - &top5_upper { name: top5_upper, description: The upper end. }
      - &top5_n { name: top5_n, description: Labelled firms among them. }
      - &top5_unlabelled { name: top5_unlabelled, description: Firms among them that have no label. }
      - &top1_precision { name: top1_precision, description: "The share that outperformed, of the labelled among each cohort's first 1%." }
      - &top1_lower { name: top1_lower, description: "The lower end of its 95% Wilson interval." }
      - &top1_upper { name: top1_upper, description: The upper end. }
      - &top1_n { name: top1_n, description: Labelled firms among them. }
      - &top1_unlabelled { name: top1_unlabelled, description: Firms among them that have no label. }
      - &is_baseline { name: is_baseline, description: True for a yardstick. }
      - &leaky { name: leaky, description: True if the run's protocol looks ahead. }
      - &simulated { name: simulated, description: True if any of the filers were made up. }

  - name: revenue_summary
    description: One row per run and model. Shares are pooled over cohorts unless they say otherwise.
    columns:
      - *run_id
      - *model
      - *n
      - *n_unlabelled
      - &n_cohorts { name: n_cohorts, description: Cohorts with labels. }
      - *base_rate
      - { name: auc, description: The mean of the cohorts' AUCs. Its interval is the wider of Student's and DeLong's. }
      - *auc_lower
      - *auc_upper
      - *accuracy
      - { name: accuracy_mean, description: The mean of the cohorts' accuracies. }
      - *precision
      - *top10_precision
      - *top10_lower
      - *top10_upper
      - *top10_n
      - *top10_unlabelled
      - *top5_precision
      - *top5_lower
      - *top5_upper
      - *top5_n
      - *top5_unlabelled
      - *top1_precision
      - *top1_lower
      - *top1_upper
      - *top1_n
      - *top1_unlabelled
      - { name: auc_over_growth, description: The mean AUC less that of the growth baseline. }
      - { name: auc_over_growth_p, description: "The two-sided p-value of a paired t test, over cohorts, of the AUC against that of growth." }
      - { name: verdict, description: "skill, no evidence or worse, against ranking by last year's growth; NULL if leaky or a baseline." }
      - { name: too_good_to_be_true, description: True for a mean AUC over 0.85. }
      - *is_baseline
      - *leaky
      - *simulated

  - name: revenue_precision_by_rank
    description: "One row per run, model and percent of the ranked list, pooled over cohorts."
    columns:
      - *run_id
      - *model
      - { name: top_percent, description: "How far down each cohort's list, from 1 to 100." }
      - { name: n, description: Labelled firms down to there. }
      - { name: precision, description: The share of them that outperformed. }
      - { name: precision_lower, description: "The lower end of its 95% Wilson interval." }
      - { name: precision_upper, description: The upper end. }
      - { name: decile_precision, description: That share within this tenth of the list alone. }
      - *base_rate

  - name: revenue_candidates
    description: "One row per run, cohort and firm, as ranked by the run's leading model. Firms of industries that had no label yet are left out."
    columns:
      - *run_id
      - *cohort
      - *rank
      - *cik
      - { name: name, description: The filer's name. }
      - { name: ticker, description: "The firm's ticker, where a profile gives one." }
      - { name: sic, description: The filer's four-digit industry code. }
      - { name: industry, description: The major group of that SIC code. Peers are firms of the same group. }
      - { name: decision_date, description: The day at whose end the firms were ranked. }
      - { name: period_end, description: The end of the fiscal year that it was ranked on. }
      - *score
      - *probability
      - { name: reasons, description: "The three features that moved the firm's probability most, beside the median of its industry." }
      - { name: growth, description: "The next year's revenue growth; NULL until it is known." }
      - { name: peer_median, description: The median growth of its peers. }
      - *outperform
      - *model
      - { name: is_newest, description: "True for the run's newest cohort, which has no outcome yet." }
      - *leaky
      - *simulated

  - name: revenue_history_weights
    description: >-
      One row per run and weighting of the last five years' features. The earlier half of the cohorts screens, and
      the later half confirms.
    columns:
      - *run_id
      - { name: model, description: The weighting's name. }
      - { name: weights, description: The weights of this year and of the four before it. }
      - { name: is_current_year, description: "True for this year alone, which the others must beat." }
      - { name: screen_top10_precision, description: "Top-10% precision on the earlier cohorts." }
      - { name: screen_auc, description: Mean AUC on the earlier cohorts. }
      - { name: confirm_top10_precision, description: "Top-10% precision on the later cohorts." }
      - { name: confirm_auc, description: Mean AUC on the later cohorts. }
      - { name: first_confirm_cohort, description: The first of the later cohorts. }
      - { name: is_chosen, description: True for the drawn weighting that screened best. Only its confirmation counts. }
      - { name: confirm_gain, description: Its later precision less that of this year alone. }

  - name: revenue_drift
    description: >-
      One row per run and cohort, with how far its features lie from the centre and how well it was ranked.
    columns:
      - *run_id
      - *cohort
      - { name: pc1, description: The first principal component of the cohort's feature quantiles. }
      - { name: pc2, description: The second. }
      - { name: in_centre, description: "True for 2015 to 2019, or for the first five cohorts where those are missing." }
      - { name: distance, description: "From the centre of those cohorts, in the plane of the two components." }
      - { name: top10_precision, description: "The leading model's; NULL for a cohort that was not scored." }
      - { name: fitted_precision, description: The least-squares line of precision on distance. }
      - { name: correlation, description: "Pearson's, of distance with precision; NULL with under three cohorts." }
      - { name: correlation_p, description: "The two-sided p-value of the t test that this correlation is 0." }
      - *n_cohorts

  - name: revenue_macro_backdrop
    description: "One row per run, cohort and macro descriptor."
    columns:
      - *run_id
      - *cohort
      - { name: descriptor, description: "Its name: macro_, a topic, and level, change or volatility." }
      - { name: value, description: Its value on the decision date. }
      - { name: z_score, description: That value in standard deviations from its mean over the run's cohorts. }
      - { name: revised, description: "True if its series has no vintages, so that it holds later revisions." }
