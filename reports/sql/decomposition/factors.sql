-- Selected factors, in the last fold
-- A factor feeds a band's model if its rank correlation is significant and its information above the mean.
select
    band || ': ' || factor as input, mutual_information,
    if(selected, mutual_information, null) as selected, if(selected, null, mutual_information) as dropped
from results.factors
where run_id = $run and ticker = $ticker
qualify dense_rank() over (order by decomposer != 'ssa_vmd', decomposer asc, fold_id desc) = 1
order by band desc, mutual_information desc, factor asc
