<script setup>
import { reactive, ref } from 'vue';
import { FRUITS, TREE } from '../../samples.js';

const count = ref(0);
const form = reactive({ payment: 'Card', view: 'List', crates: 5, volume: 30, basket: [], day: '2030-03-15' });
const suggest = (_text, give) => give(FRUITS.map((value) => ({ value })));
</script>

<template>
  <div class="row">
    <el-button id="count" type="primary" @click="count++">Count</el-button>
    <span>Count: {{ count }}</span>
    <el-checkbox v-model="form.gift">Gift</el-checkbox>
    <el-switch v-model="form.express" aria-label="Express" />
    <el-radio-group v-model="form.payment">
      <el-radio value="Card">Card</el-radio>
      <el-radio value="Cash">Cash</el-radio>
    </el-radio-group>
    <el-segmented v-model="form.view" :options="['List', 'Tiles']" />
    <el-rate v-model="form.stars" :max="3" />
  </div>
  <div class="row">
    <el-input v-model="form.name" placeholder="Name" clearable style="width: 170px" />
    <el-input-number v-model="form.crates" :min="1" :max="99" aria-label="Crates" />
    <el-input v-model="form.notes" type="textarea" placeholder="Notes" style="width: 170px" />
    <el-slider v-model="form.volume" :step="10" aria-label="Volume" style="width: 170px" />
  </div>
  <div class="row">
    <el-select id="fruit" v-model="form.fruit" aria-label="Fruit" style="width: 170px">
      <el-option v-for="fruit in FRUITS" :key="fruit" :value="fruit" />
    </el-select>
    <el-select v-model="form.basket" multiple filterable aria-label="Basket" style="width: 170px">
      <el-option v-for="fruit in FRUITS" :key="fruit" :value="fruit" />
    </el-select>
    <el-autocomplete v-model="form.search" :fetch-suggestions="suggest" placeholder="Search" style="width: 170px" />
    <el-cascader v-model="form.shelf" :options="TREE" :props="{ value: 'id', label: 'title' }" placeholder="Shelf" />
    <el-date-picker v-model="form.day" aria-label="Delivery" />
    <el-input-tag v-model="form.tags" aria-label="Tags" style="width: 170px" />
  </div>
  <el-form :model="form" inline @submit.prevent>
    <el-form-item label="City" prop="city" :rules="{ required: true, min: 3 }">
      <el-input v-model="form.city" />
    </el-form-item>
  </el-form>
</template>
